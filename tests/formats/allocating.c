/* A program for mtrace() and heaptrack to record. With an argument it forks after so many blocks.
 */
#include <mcheck.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

enum { SLOTS = 50, ROUNDS = 2000 };

static void *volatile slots[SLOTS];

static void churn(size_t rounds, size_t least)
{
    for (size_t round = 0; round < rounds; round++) {
        void *volatile *slot = &slots[round * 7 % SLOTS];
        free(*slot);
        *slot = malloc(least + round % 300); /* the site in churn */
    }
}

int main(int argc, char **argv)
{
    mtrace();
    slots[0] = malloc(100); /* the site in main */
    slots[0] = realloc(slots[0], 3000);
    churn(argc > 1 ? strtoul(argv[1], NULL, 10) : ROUNDS, 8);
    if (argc > 1) {
        const pid_t child = fork();
        wait(NULL);
        churn(SLOTS, child == 0 ? 16 : 24);
    }
    return EXIT_SUCCESS;
}
