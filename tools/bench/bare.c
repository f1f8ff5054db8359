/* The floor for any judge: bare PROGRAM FOLDER COUNT starts PROGRAM on each of FOLDER/N.in, two at a
   time, and drains its output. It limits nothing and checks nothing. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

int main(int argc, char **argv) {
    if (argc != 4) return 2;
    int is_second = fork() == 0, status = 0;
    for (int number = is_second; number < atoi(argv[3]) && status == 0; number += 2) {
        char input[4096], output[4096];
        int ends[2];
        pid_t pid;
        posix_spawn_file_actions_t actions;
        snprintf(input, sizeof input, "%s/%d.in", argv[2], number);
        if (pipe2(ends, O_CLOEXEC) != 0) return 1;
        posix_spawn_file_actions_init(&actions);
        posix_spawn_file_actions_addopen(&actions, 0, input, O_RDONLY, 0);
        posix_spawn_file_actions_adddup2(&actions, ends[1], 1);
        if (posix_spawn(&pid, argv[1], &actions, NULL, (char *[]){argv[1], NULL}, NULL) != 0) return 1;
        posix_spawn_file_actions_destroy(&actions);
        close(ends[1]);
        while (read(ends[0], output, sizeof output) > 0) continue;
        close(ends[0]);
        waitpid(pid, &status, 0);
    }
    if (!is_second && status == 0) wait(&status);
    return status != 0;
}
