-- A made-up class in a version 1 database, which every release must serve. Never edit this.
-- Submission 1 has been rejudged, and 6 is still waiting.
PRAGMA application_id=1416784226;
PRAGMA user_version=1;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;
INSERT INTO settings VALUES('join code','2ssn-qs0w-0mq3');
CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    -- The name without case and separators. Null for the one user of a server without accounts.
    key TEXT UNIQUE,
    number TEXT NOT NULL,
    role TEXT NOT NULL,
    password TEXT NOT NULL,
    joined INTEGER NOT NULL
) STRICT;
INSERT INTO accounts VALUES(1,'teacher-a','teachera','','teacher','$argon2id$v=19$m=47104,t=1,p=1$8Vm4OuHThl94PGcSBs4QQA$ceEoZofNgLz97RyibV9c0YRbjCI8cyv+ry83NvwhrNw',1798189029015);
INSERT INTO accounts VALUES(2,'student-a','studenta','1001','student','$argon2id$v=19$m=47104,t=1,p=1$zJ/pC2KWAE/478c8dozyxQ$5g1lGG8Azv2RY8wRS0S2qPw9uvV1KkmwgZGLXDWbO+I',1798189029071);
CREATE TABLE credentials (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    digest BLOB NOT NULL UNIQUE,
    account INTEGER NOT NULL REFERENCES accounts,
    kind TEXT NOT NULL,
    label TEXT NOT NULL,
    created INTEGER NOT NULL
) STRICT;
INSERT INTO credentials VALUES(1,X'28365f442b06b5f9a111a58905aa74bfa1e7e17ebf005973fc220621d90c1e33',1,'session','',1798189029016);
INSERT INTO credentials VALUES(2,X'1a0ac6f50db85f73e496d68032df689227d2300bb71acda23abb9a565f321b7d',2,'session','',1798189029072);
INSERT INTO credentials VALUES(3,X'5129460c617abdb1f152d83b76928c3487aa638cc1a54313678b6c6a657da4c7',2,'token','laptop',1798189029123);
CREATE TABLE submissions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    account INTEGER NOT NULL REFERENCES accounts,
    problem TEXT NOT NULL,
    language TEXT NOT NULL,
    at INTEGER NOT NULL,
    -- Each rejudge starts a new round, which is pending until it has its one result.
    round INTEGER NOT NULL DEFAULT 1,
    pending INTEGER NOT NULL DEFAULT 1,
    verdict TEXT,
    score REAL,
    max_score REAL,
    cpu_us INTEGER,
    memory INTEGER
) STRICT;
INSERT INTO submissions VALUES(1,2,'sum','c',1798189029126,2,0,'AC',100.0,100.0,944,5603328);
INSERT INTO submissions VALUES(2,2,'sum','c',1798189029259,1,0,'WA',0.0,100.0,795,5537792);
INSERT INTO submissions VALUES(3,2,'sum','c',1798189029322,1,0,'CE',0.0,100.0,NULL,NULL);
INSERT INTO submissions VALUES(4,2,'sum','c',1798189029353,1,0,'RE',0.0,100.0,767,5603328);
INSERT INTO submissions VALUES(5,2,'sum','c',1798189029421,1,0,'TLE',0.0,100.0,254546,5492736);
INSERT INTO submissions VALUES(6,2,'sum','c',1798189030421,1,1,NULL,NULL,NULL,NULL,NULL);
CREATE TABLE sources (
    submission INTEGER PRIMARY KEY REFERENCES submissions,
    text TEXT NOT NULL
) STRICT;
INSERT INTO sources VALUES(1,replace('#include <stdio.h>\012int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }\012','\012',char(10)));
INSERT INTO sources VALUES(2,replace('#include <stdio.h>\012int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a * b); }\012','\012',char(10)));
INSERT INTO sources VALUES(3,replace('#error unfinished\n','\n',char(10)));
INSERT INTO sources VALUES(4,replace('int main(void) { return 3; }\n','\n',char(10)));
INSERT INTO sources VALUES(5,replace('int main(void) { for (;;); }\n','\n',char(10)));
INSERT INTO sources VALUES(6,replace('#include <stdio.h>\012int main(void) { int a, b; scanf("%d %d", &a, &b); printf("%d\n", a + b); }\012','\012',char(10)));
CREATE TABLE results (
    submission INTEGER NOT NULL REFERENCES submissions,
    round INTEGER NOT NULL,
    at INTEGER NOT NULL,
    -- The whole judgement as JSON, with nothing removed.
    judgement TEXT NOT NULL,
    PRIMARY KEY (submission, round)
) STRICT;
INSERT INTO results VALUES(1,1,1798189029256,'{"problem":"sum","submission":"solution.c","student":"student-a","language":"c","toolchain":"C 12.2.0","entry":null,"status":"judged","sandbox":"namespaces","verdict":"AC","score":100.0,"max_score":100.0,"label":null,"as_expected":null,"message":"","limits":{"time":{"secs":0,"nanos":200000000},"memory":268435456,"output":67108864},"groups":[{"name":"sample","verdict":"AC","score":0.0,"max_score":0.0},{"name":"main","verdict":"AC","score":100.0,"max_score":100.0}],"cases":[{"name":"sample/1","group":"sample","sample":true,"verdict":"AC","score":0.0,"cpu":{"secs":0,"nanos":811000},"wall":{"secs":0,"nanos":952231},"memory":5410816,"message":"","student_message":null,"fraction":1.0,"rerun":null,"reused":false,"evidence":null},{"name":"1","group":"main","sample":false,"verdict":"AC","score":100.0,"cpu":{"secs":0,"nanos":714000},"wall":{"secs":0,"nanos":862506},"memory":5406720,"message":"","student_message":null,"fraction":1.0,"rerun":null,"reused":false,"evidence":null}]}');
INSERT INTO results VALUES(2,1,1798189029319,'{"problem":"sum","submission":"solution.c","student":"student-a","language":"c","toolchain":"C 12.2.0","entry":null,"status":"judged","sandbox":"namespaces","verdict":"WA","score":0.0,"max_score":100.0,"label":null,"as_expected":null,"message":"","limits":{"time":{"secs":0,"nanos":200000000},"memory":268435456,"output":67108864},"groups":[{"name":"sample","verdict":"WA","score":0.0,"max_score":0.0},{"name":"main","verdict":"WA","score":0.0,"max_score":100.0}],"cases":[{"name":"sample/1","group":"sample","sample":true,"verdict":"WA","score":0.0,"cpu":{"secs":0,"nanos":789000},"wall":{"secs":0,"nanos":952661},"memory":5537792,"message":"line 1: expected 30, got 200","student_message":null,"fraction":0.0,"rerun":null,"reused":false,"evidence":{"input":"10 20","answer":"30","output":"200","diff":"","stderr":"","transcript":""}},{"name":"1","group":"main","sample":false,"verdict":"WA","score":0.0,"cpu":{"secs":0,"nanos":795000},"wall":{"secs":0,"nanos":948034},"memory":5537792,"message":"line 1: expected 5, got 6","student_message":null,"fraction":0.0,"rerun":null,"reused":false,"evidence":{"input":"2 3","answer":"5","output":"6","diff":"","stderr":"","transcript":""}}]}');
INSERT INTO results VALUES(3,1,1798189029350,'{"problem":"sum","submission":"solution.c","student":"student-a","language":"c","toolchain":"C 12.2.0","entry":null,"status":"judged","sandbox":"namespaces","verdict":"CE","score":0.0,"max_score":100.0,"label":null,"as_expected":null,"message":"./solution.c:1:2: error: #error unfinished\n    1 | #error unfinished\n      |  ^~~~~","limits":{"time":{"secs":0,"nanos":200000000},"memory":268435456,"output":67108864},"groups":[],"cases":[]}');
INSERT INTO results VALUES(4,1,1798189029418,'{"problem":"sum","submission":"solution.c","student":"student-a","language":"c","toolchain":"C 12.2.0","entry":null,"status":"judged","sandbox":"namespaces","verdict":"RE","score":0.0,"max_score":100.0,"label":null,"as_expected":null,"message":"","limits":{"time":{"secs":0,"nanos":200000000},"memory":268435456,"output":67108864},"groups":[{"name":"sample","verdict":"RE","score":0.0,"max_score":0.0},{"name":"main","verdict":"RE","score":0.0,"max_score":100.0}],"cases":[{"name":"sample/1","group":"sample","sample":true,"verdict":"RE","score":0.0,"cpu":{"secs":0,"nanos":767000},"wall":{"secs":0,"nanos":1008705},"memory":5472256,"message":"exit code 3","student_message":null,"fraction":0.0,"rerun":null,"reused":false,"evidence":{"input":"10 20","answer":"","output":"","diff":"","stderr":"","transcript":""}},{"name":"1","group":"main","sample":false,"verdict":"RE","score":0.0,"cpu":{"secs":0,"nanos":662000},"wall":{"secs":0,"nanos":862647},"memory":5603328,"message":"exit code 3","student_message":null,"fraction":0.0,"rerun":null,"reused":false,"evidence":{"input":"2 3","answer":"","output":"","diff":"","stderr":"","transcript":""}}]}');
INSERT INTO results VALUES(5,1,1798189029724,'{"problem":"sum","submission":"solution.c","student":"student-a","language":"c","toolchain":"C 12.2.0","entry":null,"status":"judged","sandbox":"namespaces","verdict":"TLE","score":0.0,"max_score":100.0,"label":null,"as_expected":null,"message":"","limits":{"time":{"secs":0,"nanos":200000000},"memory":268435456,"output":67108864},"groups":[{"name":"sample","verdict":"TLE","score":0.0,"max_score":0.0},{"name":"main","verdict":"TLE","score":0.0,"max_score":100.0}],"cases":[{"name":"sample/1","group":"sample","sample":true,"verdict":"TLE","score":0.0,"cpu":{"secs":0,"nanos":254546000},"wall":{"secs":0,"nanos":259089318},"memory":5492736,"message":"used more than 200 ms of CPU time","student_message":null,"fraction":0.0,"rerun":null,"reused":false,"evidence":{"input":"10 20","answer":"","output":"","diff":"","stderr":"","transcript":""}},{"name":"1","group":"main","sample":false,"verdict":"TLE","score":0.0,"cpu":{"secs":0,"nanos":254027000},"wall":{"secs":0,"nanos":258313391},"memory":5419008,"message":"used more than 200 ms of CPU time","student_message":null,"fraction":0.0,"rerun":null,"reused":false,"evidence":{"input":"2 3","answer":"","output":"","diff":"","stderr":"","transcript":""}}]}');
INSERT INTO results VALUES(1,2,1798189029733,'{"problem":"sum","submission":"solution.c","student":"student-a","language":"c","toolchain":"C 12.2.0","entry":null,"status":"judged","sandbox":"namespaces","verdict":"AC","score":100.0,"max_score":100.0,"label":null,"as_expected":null,"message":"","limits":{"time":{"secs":0,"nanos":200000000},"memory":268435456,"output":67108864},"groups":[{"name":"sample","verdict":"AC","score":0.0,"max_score":0.0},{"name":"main","verdict":"AC","score":100.0,"max_score":100.0}],"cases":[{"name":"sample/1","group":"sample","sample":true,"verdict":"AC","score":0.0,"cpu":{"secs":0,"nanos":944000},"wall":{"secs":0,"nanos":1226720},"memory":5541888,"message":"","student_message":null,"fraction":1.0,"rerun":null,"reused":false,"evidence":null},{"name":"1","group":"main","sample":false,"verdict":"AC","score":100.0,"cpu":{"secs":0,"nanos":869000},"wall":{"secs":0,"nanos":1015755},"memory":5603328,"message":"","student_message":null,"fraction":1.0,"rerun":null,"reused":false,"evidence":null}]}');
DELETE FROM sqlite_sequence;
INSERT INTO sqlite_sequence VALUES('credentials',3);
INSERT INTO sqlite_sequence VALUES('submissions',6);
CREATE INDEX credentials_by_account ON credentials (account, kind);
CREATE INDEX submissions_by_account ON submissions (account);
CREATE INDEX submissions_by_problem ON submissions (problem);
CREATE INDEX submissions_pending ON submissions (id) WHERE pending;
COMMIT;
