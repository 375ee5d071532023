"""Fills the server's database, and records what the server then replies. See README.md."""

import json, re, subprocess, sys, time
from http.cookiejar import CookieJar
from pathlib import Path
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

PASSWORD = "made-up password"


def c(body):
    return f"#include <stdio.h>\n#include <stdlib.h>\nint main(void) {{ int a = 0, b = 0; {body} }}\n"


def printing(expression):
    return c(f'scanf("%d %d", &a, &b); printf("%d\\n", {expression});')


# Each submission is its author, problem, language, source and expected verdict.
SUBMISSIONS = [
    ("student-a", "sum", "c", printing("a + b") + "// Résumé: 합\n", "AC"),
    ("student-b", "sum", "c", printing("a * b"), "WA"),
    ("student-b", "sum", "c", c("for (;;);"), "TLE"),
    ("student-b", "sum", "c", c("for (;;) *(volatile char *)malloc(4000) = 1;"), "MLE"),
    ("student-b", "sum", "c", c('for (;;) puts("more");'), "OLE"),
    ("student-b", "sum", "c", c('fputs("giving up", stderr); abort();'), "RE"),
    ("student-b", "sum", "c", "int main(void) { return undeclared; }\n", "CE"),
    ("student-a", "mean", "c", c('puts("Enter two numbers: MEAN 1.5001"); return 3;'), "AC"),
    ("student-a", "factor", "c", printing("a == 6 ? 6 : 2"), "WA"),
    ("student-b", "factor", "c", printing("-1"), "JE"),
    ("student-a", "guess", "c", c('puts("1\\n2\\n3"); fflush(stdout); scanf("%*s %*s %*s");'), "AC"),
    ("student-b", "guess", "c", c('puts("1"); fflush(stdout); scanf("%*s");'), "WA"),
    ("student-a", "scale", "c", "int scale(int number, int factor) { return number * factor; }\n", "AC"),
    ("student-a", "halves", "python", "def halves(numbers, label):\n    return [2.001, 0.5]\n", "AC"),
    ("student-a", "longest", "c", Path("problems/longest/longest.c").read_text(), "AC"),
    ("student-a", "square", "c", printing("a * a"), "AC"),
    ("student-b", "double", "c", printing("a == 50 ? 0 : 2 * a"), "AC"),
    ("student-a", "copy", "c", printing("a == 3 ? 0 : a"), "WA"),
]


class Account:
    def __init__(self, name, code):
        self.opener = build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar()))
        self.form("/join", code=code, name=name, password=PASSWORD)

    def get(self, path):
        return self.opener.open(url + path).read().decode()

    def form(self, path, **fields):
        self.opener.open(url + path, urlencode(fields).encode())

    def post(self, path, **fields):
        request = Request(url + path, json.dumps(fields).encode(), {"Content-Type": "application/json"})
        return json.load(self.opener.open(request))

    def verdict(self, id):
        return json.loads(self.get(f"/api/v1/submissions/{id}?wait=30"))["result"]["verdict"]


command = [sys.argv[1], "serve", "--accounts", "--listen", "127.0.0.1:0"]
server = subprocess.Popen(command, stdout=subprocess.PIPE, text=True)
try:
    url = re.search(r"http://\S+", server.stdout.readline())[0]
    teacher_code = server.stdout.readline().split("code=")[1].strip()
    student_code = server.stdout.readline().split("code=")[1].strip()
    teacher = Account("teacher-a", teacher_code)
    accounts = {"teacher-a": teacher}
    for name in ["student-a", "student-b", "student-c"]:
        accounts[name] = Account(name, student_code)
    teacher.form("/teacher/accounts/4/role", role="suspended")
    token = teacher.post("/api/v1/tokens", name="student-a", password=PASSWORD)["token"]
    while len(json.loads(teacher.get("/api/v1/problems"))) < len(list(Path("problems").iterdir())):
        time.sleep(0.1)

    # The first submission meets a wrong answer file, and is rejudged once that is mended.
    answer = Path("problems/sum/cases/small/1.out")
    answer.write_text("6\n")
    time.sleep(3)
    for name, problem, language, source, verdict in SUBMISSIONS:
        id = accounts[name].post("/api/v1/submissions", problem=problem, language=language, source=source)["id"]
        if id == 1:
            assert teacher.verdict(id) == "WA"
            answer.write_text("5\n")
            time.sleep(3)
            teacher.form("/submissions/1/rejudge")
        assert teacher.verdict(id) == verdict, teacher.get(f"/api/v1/submissions/{id}")

    requests = [("teacher-a", "/teacher/gradebook.csv"), ("teacher-a", "/api/v1/submissions")]
    for id, (name, *_) in enumerate(SUBMISSIONS, 1):
        requests.append(("teacher-a", f"/api/v1/submissions/{id}"))
        requests.append((name, f"/api/v1/submissions/{id}"))
        requests.append((name, f"/submissions/{id}/source"))
    with open("../replies.jsonl", "w") as replies:
        for name, path in requests:
            body = accounts[name].get(path)
            if path.startswith("/api/"):
                body = json.loads(body)
            print(json.dumps({"account": name, "path": path, "body": body}), file=replies)

    login = {"password": PASSWORD, "token_of_student_a": token, "join_code": student_code}
    Path("../logins.json").write_text(json.dumps(login, indent=2) + "\n")
finally:
    server.terminate()
    server.wait()
