/* Tries the action on its standard input, a verb and one argument, and prints whether it worked. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

static char verb[32], what[4096], other[4200], block[1 << 20];

static int is(const char *name) { return !strcmp(verb, name); }

static int reach(int family, int type, void *address, socklen_t size) {
    return !connect(socket(family, type, 0), address, size);
}

/* Writes files of 1 MiB. */
static int fill(const char *folder, int count) {
    for (int i = 0; i < count; i++) {
        sprintf(other, "%s/%d", folder, i);
        if (write(creat(other, 0644), block, sizeof block) != sizeof block) return 0;
    }
    return 1;
}

static int try_action(void) {
    struct stat status;
    int number = atoi(what);
    snprintf(other, sizeof other, "%s.new", what);

    if (is("read")) return read(open(what, O_RDONLY), block, 1) == 1;
    if (is("list")) return open(what, O_RDONLY | O_DIRECTORY) >= 0;
    if (is("stat")) return !stat(what, &status);
    if (is("create")) return creat(what, 0666) >= 0;
    if (is("append")) return write(open(what, O_WRONLY | O_APPEND), "!", 1) == 1;
    if (is("truncate")) return !truncate(what, 0);
    if (is("open-truncating")) return open(what, O_RDONLY | O_TRUNC) >= 0;
    if (is("rename")) return !rename(what, other);
    if (is("link")) return !link(what, other);
    if (is("remove")) return !unlink(what);
    /* These two may claim success and do nothing. */
    if (is("chmod")) return !chmod(what, 0600) && !stat(what, &status) && (status.st_mode & 0777) == 0600;
    if (is("backdate")) {
        struct timespec times[2] = {{1, 0}, {1, 0}};
        return !utimensat(AT_FDCWD, what, times, 0) && !stat(what, &status) && status.st_mtime == 1;
    }

    if (is("tcp") || is("udp")) {
        struct sockaddr_in address = {AF_INET, htons(number), {htonl(INADDR_LOOPBACK)}};
        return reach(AF_INET, is("tcp") ? SOCK_STREAM : SOCK_DGRAM, &address, sizeof address);
    }
    if (is("unix-by-link")) {
        struct sockaddr_un address = {AF_UNIX, "link"};
        return !symlink(what, "link") && reach(AF_UNIX, SOCK_STREAM, &address, sizeof address);
    }
    if (is("unix") || is("abstract")) {
        struct sockaddr_un address = {AF_UNIX};
        strncpy(address.sun_path + is("abstract"), what, sizeof address.sun_path - 2);
        return reach(AF_UNIX, SOCK_STREAM, &address, sizeof address.sun_family + 1 + strlen(what));
    }

    if (is("signal")) return number > 1 && !kill(number, SIGWINCH);
    if (is("trace")) return number > 1 && !ptrace(PTRACE_ATTACH, number, 0, 0);
    if (is("getenv")) return getenv(what) != NULL;
    if (is("leave-segment")) return shmget(number, 4096, IPC_CREAT | IPC_EXCL | 0666) >= 0;
    if (is("take-segment")) {
        struct shmid_ds segment;
        int id = shmget(number, 0, 0);
        return !shmctl(id, IPC_STAT, &segment) && segment.shm_segsz == 4096 && !shmctl(id, IPC_RMID, NULL);
    }
    /* A named child in a session of its own, which its parent leaves or stays with. */
    if (is("leave-child") || is("keep-child")) {
        prctl(PR_SET_NAME, what);
        pid_t child = fork();
        if (!child) setsid(), close(1), close(2);
        if (!child || is("keep-child")) sleep(60), _exit(0);
        return child > 0;
    }
    /* The children last as long as their parent, which waits for a sample to count them. */
    if (is("fork")) {
        int ends[2];
        if (pipe(ends)) exit(2);
        for (int i = 0; i < number; i++) {
            pid_t child = fork();
            if (child < 0) return 0;
            if (!child) close(ends[1]), _exit(read(ends[0], block, 1));
        }
        return !sleep(1);
    }
    if (is("fill")) return fill(".", number);
    if (is("fill-unlistable")) return !mkdir("closed", 0300) && fill("closed", number);
    if (is("fill-masked")) return umask(0400), !mkdir("closed", 0700) && fill("closed", number);
    exit(2);
}

int main(void) {
    if (scanf("%31s %4095[^\n]", verb, what) != 2) return 2;
    puts(try_action() ? "yes" : "no");
}
