/* Runs a problem's own checkers and interactor, and says what they rule in the way that the judge expects.
 *
 * For ICPC it is called as `adapter INPUT ANSWER FEEDBACK/ [RULE WORTH] [WORDS]`, and exits with 42 or 43. For Hydro it
 * is called as `adapter INPUT OUTPUT ANSWER`, and starts its standard error with the verdict. Hydro builds one source,
 * so a program in C or C++ may follow in this file: the adapter then runs before `main`, and starts this executable
 * again to get at that program. It is C, and C++ too. */

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define COMPARE_WITHOUT_MAIN
#include "compare.c"

enum adapter_target { ADAPTER_FOR_ICPC, ADAPTER_FOR_LEGACY, ADAPTER_FOR_HYDRO };
enum adapter_protocol { ADAPTER_TESTLIB, ADAPTER_ICPC, ADAPTER_CMS, ADAPTER_COMPARISON, ADAPTER_COMPARISON_IF_WRITTEN };
/* What a testlib checker's number means. */
enum adapter_scale { ADAPTER_POINTS, ADAPTER_POINTS_OR_WRONG, ADAPTER_PERCENT, ADAPTER_FRACTION_OR_PERCENT };

struct adapter_step {
    enum adapter_protocol protocol;
    int is_interactor;
    /* Each list ends with NULL. With no command, it is the program that follows in this file. */
    const char *const *command, *const *words;
    /* What its runtime prints when it, or one of its threads, dies of an uncaught error. */
    const char *const *crashes, *const *lost_threads;
    /* What it prints when it fails an assert, if that is its way to reject an output. */
    const char *const *failed_asserts;
};

/* How a case scores, by its rule:
 *   whole    it passes and earns `worth`, or fails
 *   part     it may earn a part of `worth`
 *   free     it earns what the checker says, or else `worth`
 *   ignored  it earns nothing, whatever the checker says
 *   some     it earns nothing, and passes if it would have earned any of `worth`
 *   all      likewise, if it would have earned all of it */
struct adapter_case {
    /* Hydro passes no arguments, so there a case is known by the FNV-1a hash of its input. */
    unsigned long long input;
    const char *rule;
    double worth;
};

/* SETTINGS */
static const enum adapter_target adapter_target = ADAPTER_FOR_ICPC;
static const enum adapter_scale adapter_scale = ADAPTER_POINTS;
static const int adapter_takes_rule = 0;
static const struct adapter_step adapter_steps[] = {{ADAPTER_COMPARISON, 0, NULL, NULL, NULL, NULL, NULL}};
static const struct adapter_case adapter_cases[] = {{0, NULL, 0}};
/* END OF SETTINGS */

enum adapter_award { ADAPTER_NO_AWARD, ADAPTER_GIVES_POINTS, ADAPTER_GIVES_PART, ADAPTER_GIVES_FRACTION, ADAPTER_GIVES_SHARE };
enum adapter_verdict { ADAPTER_ACCEPTS = 42, ADAPTER_REJECTS = 43, ADAPTER_BREAKS = 3 };
enum { ADAPTER_LONGEST = 4200, ADAPTER_LONGEST_LOG = 1 << 16 };
static const double adapter_rounding = 1e-9;
static const char adapter_marker[] = "JUDGE_ADAPTER_HAS_RUN";

static struct {
    char *self, *input, *answer, *folder, **words;
    char output[ADAPTER_LONGEST], message[ADAPTER_LONGEST];
    enum adapter_award award;
    double amount;
    /* Whether the answer stands in for the output, so that any objection is the problem's fault. */
    int is_trying_answer;
} adapter;

/* The path of one of its working files. It lasts until the next call. */
static const char *adapter_path(const char *name) {
    static char path[ADAPTER_LONGEST];
    snprintf(path, sizeof path, "%s/%s", adapter.folder, name);
    return path;
}

/* Reads the start of a working file, without leading whitespace, and removes it. Returns whether it was there. */
static int adapter_take(const char *name, char *text, size_t room) {
    FILE *file = fopen(adapter_path(name), "rb");
    text[0] = 0;
    if (!file) return 0;
    text[fread(text, 1, room - 1, file)] = 0;
    size_t blank = strspn(text, " \t\r\n");
    memmove(text, text + blank, strlen(text + blank) + 1);
    fclose(file);
    remove(adapter_path(name));
    return 1;
}

static void adapter_write_number(const char *name, double number) {
    FILE *file = fopen(adapter_path(name), "w");
    if (!file || fprintf(file, "%.17g\n", number) < 0 || fclose(file) != 0) abort();
}

/* Before `main`, `exit` would abort a static program: it undoes set-up that has not been done yet. */
static void adapter_exit(int code) {
    fflush(NULL);
    _exit(code);
}

/* `share` is how much of its worth an accepted case earns. */
static void adapter_finish(enum adapter_verdict verdict, double share) {
    if (adapter.is_trying_answer) verdict = ADAPTER_BREAKS;
    if (adapter_target != ADAPTER_FOR_HYDRO) {
        /* ICPC's tools want an interactor that accepts to outlast the solution. */
        if (verdict == ADAPTER_ACCEPTS && adapter_steps[0].is_interactor && close(1) == 0) {
            while (getchar() != EOF) continue;
        }
        if (adapter.folder) remove(adapter_path("adapter.output"));
        FILE *file = adapter.folder ? fopen(adapter_path("judgemessage.txt"), "w") : NULL;
        fprintf(file ? file : stderr, "%s\n", adapter.message);
        adapter_exit(verdict);
    }
    /* Hydro obeys some words at the start of a line, and a message may quote the solution. */
    for (char *letter = adapter.message; *letter; letter++) {
        if (*letter < ' ' || *letter > '~') *letter = ' ';
    }
    /* Only a failure that says nothing counts as the problem's fault there. */
    if (verdict == ADAPTER_BREAKS) adapter_exit(verdict);
    if (verdict == ADAPTER_REJECTS) fprintf(stderr, "wrong answer - %s\n", adapter.message);
    else if (share < 1) fprintf(stderr, "points %.17g - %s\n", share + adapter_rounding / 1000, adapter.message);
    else fprintf(stderr, "ok - %s\n", adapter.message);
    adapter_exit(verdict == ADAPTER_REJECTS ? 1 : share < 1 ? 7 : 0);
}

static void adapter_break(const char *cause) {
    static char said[ADAPTER_LONGEST];
    strcpy(said, adapter.message);
    snprintf(adapter.message, sizeof adapter.message, "%.200s\n%.3900s", cause, said);
    adapter_finish(ADAPTER_BREAKS, 0);
}

static int adapter_starts(const char *text, const char *start) { return strncmp(text, start, strlen(start)) == 0; }

static int adapter_mentions(const char *text, const char *const *signs) {
    while (*signs && !strstr(text, *signs)) signs++;
    return *signs != NULL;
}

static void adapter_set_award(enum adapter_award award, const char *text) {
    char *end;
    adapter.award = award;
    adapter.amount = strtod(text, &end);
    if (end == text || !strchr(" \t\r\n)", *end) || !(fabs(adapter.amount) <= DBL_MAX)) {
        adapter_break("the score is not a number");
    }
}

static void adapter_redirect(int stream, const char *path, int flags) {
    int file = open(path, flags, 0666);
    if (file < 0 || dup2(file, stream) < 0) _exit(127);
    close(file);
}

/* In the child process. */
static void adapter_become(const struct adapter_step *step) {
    size_t count = 0, room = 8;
    const char *const *lists[] = {step->command, step->words, (const char *const *)adapter.words};
    for (int list = 0; list < 3; list++) {
        for (const char *const *word = lists[list]; *word; word++) room++;
    }
    const char **line = (const char **)calloc(room, sizeof *line);
    char feedback[ADAPTER_LONGEST];
    strcpy(feedback, adapter_path(""));
    if (!step->command[0]) line[count++] = adapter.self;
    for (const char *const *word = step->command; *word; word++) line[count++] = *word;
    line[count++] = adapter.input;
    line[count++] = step->protocol == ADAPTER_TESTLIB ? adapter.output : adapter.answer;
    line[count++] = step->protocol == ADAPTER_TESTLIB ? adapter.answer : step->protocol == ADAPTER_CMS ? adapter.output : feedback;
    for (int list = 1; list < 3; list++) {
        for (const char *const *word = lists[list]; *word; word++) line[count++] = *word;
    }
    if (!step->is_interactor) {
        if (step->protocol == ADAPTER_ICPC) adapter_redirect(0, adapter.output, O_RDONLY);
        adapter_redirect(1, adapter_path("adapter.stdout"), O_WRONLY | O_CREAT | O_TRUNC);
    }
    adapter_redirect(2, adapter_path("adapter.stderr"), O_WRONLY | O_CREAT | O_TRUNC);
    if (adapter_target != ADAPTER_FOR_HYDRO) {
        /* The programs, and the files that their words name, lie beside this one. */
        char *slash = strrchr(adapter.self, '/');
        if (slash) *slash = 0;
        if (slash && chdir(adapter.self) != 0) _exit(127);
    }
    setenv(adapter_marker, "1", 1);
    execvp(line[0], (char *const *)line);
    perror(line[0]);
    _exit(127);
}

static void adapter_run(const struct adapter_step *step);

/* The program gave no verdict. A failed assert rejects the output, if the answer itself passes. */
static void adapter_fail(const struct adapter_step *step, const char *said, const char *cause) {
    static char objection[ADAPTER_LONGEST];
    if (adapter.is_trying_answer || !adapter_mentions(said, step->failed_asserts)) adapter_break(cause);
    strcpy(objection, adapter.message);
    snprintf(adapter.output, sizeof adapter.output, "%s", adapter.answer);
    adapter.is_trying_answer = 1;
    adapter_run(step);
    adapter.is_trying_answer = 0;
    strcpy(adapter.message, objection);
    adapter_finish(ADAPTER_REJECTS, 0);
}

/* Returns only if the program accepts. */
static void adapter_run(const struct adapter_step *step) {
    static char said[ADAPTER_LONGEST_LOG], printed[ADAPTER_LONGEST], score[200], multiplier[200];
    int status = 0;
    pid_t child = fork();
    if (child == 0) adapter_become(step);
    while (child > 0 && waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) child = -1;
    }
    adapter_take("adapter.stderr", said, sizeof said);
    adapter_take("adapter.stdout", printed, sizeof printed);
    if (!adapter_take("judgemessage.txt", adapter.message, sizeof adapter.message)) {
        snprintf(adapter.message, sizeof adapter.message, "%.4000s", said[0] || step->protocol == ADAPTER_CMS ? said : printed);
    }
    if (child < 0 || !WIFEXITED(status)) adapter_fail(step, said, "the problem's program crashed");
    int code = WEXITSTATUS(status);
    adapter.award = ADAPTER_NO_AWARD;
    if (step->protocol == ADAPTER_TESTLIB && adapter_starts(adapter.message, "partially correct (")) {
        adapter_set_award(ADAPTER_GIVES_PART, strchr(adapter.message, '(') + 1);
        return;
    }
    if (step->protocol == ADAPTER_TESTLIB) {
        int rejects = code == 1 || code == 2 || code == 4 || code == 8;
        if (rejects && !adapter_mentions(said, step->crashes)) adapter_finish(ADAPTER_REJECTS, 0);
        if (code == 7 && adapter_starts(adapter.message, "points ")) adapter_set_award(ADAPTER_GIVES_POINTS, adapter.message + 7);
        else if (code != 0) adapter_fail(step, said, "the problem's program failed");
    } else if (step->protocol == ADAPTER_CMS) {
        if (code != 0) adapter_fail(step, said, "the checker failed");
        adapter_set_award(ADAPTER_GIVES_SHARE, printed);
        if (adapter.amount < 0 || adapter.amount > 1) adapter_break("the score is not from 0 to 1");
        if (adapter.amount == 0) adapter_finish(ADAPTER_REJECTS, 0);
    } else {
        int has_score = adapter_take("score.txt", score, sizeof score);
        int has_multiplier = adapter_take("score_multiplier.txt", multiplier, sizeof multiplier);
        if (code == 43 && !has_score && !has_multiplier) adapter_finish(ADAPTER_REJECTS, 0);
        if (code != 42 || (has_score && has_multiplier)) adapter_fail(step, said, "the output validator failed");
        if (access(adapter_path("nextpass.in"), F_OK) == 0) adapter_finish(ADAPTER_ACCEPTS, 1);
        if (has_score) adapter_set_award(ADAPTER_GIVES_POINTS, score);
        if (has_multiplier) adapter_set_award(ADAPTER_GIVES_FRACTION, multiplier);
    }
    if (adapter_mentions(said, step->lost_threads)) adapter_fail(step, said, "a thread of the problem's program crashed");
}

/* Returns only if the output matches. */
static void adapter_compare(const struct adapter_step *step) {
    FILE *answer = fopen(adapter.answer, "rb"), *output = fopen(adapter.output, "rb");
    if (!answer || !output) adapter_break("the answer or the output cannot be read");
    int byte = getc(output);
    while (byte != EOF && compare_is_space((char)byte)) byte = getc(output);
    if (byte == EOF && step->protocol == ADAPTER_COMPARISON_IF_WRITTEN) return;
    rewind(output);
    const char *fault = compare_files(answer, output);
    if (!fault) return;
    strcpy(adapter.message, fault);
    adapter_finish(ADAPTER_REJECTS, 0);
}

#include "award.c"

static void adapter_main(int count, char **arguments) {
    struct adapter_case own = {0, "whole", 0};
    int first_word = adapter_takes_rule ? 6 : 4, is_hydro = adapter_target == ADAPTER_FOR_HYDRO;
    if (count < first_word) adapter_break("too few arguments");
    adapter.self = strdup(arguments[0]);
    adapter.words = arguments + first_word;
    adapter.input = realpath(arguments[1], NULL);
    adapter.answer = realpath(arguments[is_hydro ? 3 : 2], NULL);
    adapter.folder = realpath(is_hydro ? "." : arguments[3], NULL);
    if (!adapter.input || !adapter.answer || !adapter.folder) adapter_break("a file that was named is missing");
    snprintf(adapter.output, sizeof adapter.output, "%s", is_hydro ? arguments[2] : adapter_path("adapter.output"));
    if (adapter_steps[0].is_interactor || !is_hydro) {
        static char block[1 << 16];
        FILE *copy = fopen(adapter.output, "wb");
        for (size_t length; copy && !adapter_steps[0].is_interactor && (length = fread(block, 1, sizeof block, stdin));) {
            if (fwrite(block, 1, length, copy) != length) copy = NULL;
        }
        if (!copy || fclose(copy) != 0) adapter_break("the output cannot be saved");
    }
    for (size_t place = 0; place < sizeof adapter_steps / sizeof *adapter_steps; place++) {
        const struct adapter_step *step = &adapter_steps[place];
        if (step->command) adapter_run(step);
        else adapter_compare(step);
    }
    if (adapter_takes_rule) {
        own.rule = arguments[4];
        own.worth = strtod(arguments[5], NULL);
    }
    adapter_score(is_hydro ? adapter_case_of_input(own) : own);
}

#ifdef ADAPTER_IS_FOLLOWED
/* The C library hands a constructor the arguments of `main`. */
__attribute__((constructor(101))) static void adapter_before_main(int count, char **arguments) {
    if (!getenv(adapter_marker)) adapter_main(count, arguments);
}
#else
int main(int count, char **arguments) { adapter_main(count, arguments); }
#endif
