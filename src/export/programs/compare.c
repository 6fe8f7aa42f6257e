/* Compares an output with its answer. It is C, and C++ too. */

#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each of those after COMPARE_TRIMMED is that, with a further rule for the ends of lines. */
enum compare_mode {
    COMPARE_TOKENS, COMPARE_LINES, COMPARE_EXACT, COMPARE_TRIMMED, COMPARE_HYDRO, COMPARE_HYDRO_STRICT, COMPARE_FCMP
};
enum compare_stock { COMPARE_IN_ORDER, COMPARE_YES_NO, COMPARE_UNORDERED_LINES, COMPARE_UNORDERED_TOKENS };

struct compare_rules {
    enum compare_mode mode;
    enum compare_stock stock;
    int ignores_case;
    int has_tolerance;
    double absolute, relative;
    /* Whether to forgive the rounding of decimals to binary, which puts 0.100001 just over 1e-6 from 0.1. */
    int forgives_rounding;
};

/* SETTINGS */
static const struct compare_rules compare_how = {COMPARE_TOKENS, COMPARE_IN_ORDER, 0, 0, 0, 0, 0};
/* END OF SETTINGS */

/* A longer token is never taken for a number. */
enum { COMPARE_LONGEST_NUMBER = 4095 };

struct compare_text {
    char *start;
    size_t length;
};

static void *compare_grown(void *block, size_t size) {
    block = realloc(block, size);
    if (!block) abort();
    return block;
}

static struct compare_text compare_read(FILE *file) {
    struct compare_text text = {NULL, 0};
    for (size_t room = 1 << 16;; room *= 2) {
        text.start = (char *)compare_grown(text.start, room);
        text.length += fread(text.start + text.length, 1, room - text.length, file);
        if (ferror(file)) abort();
        if (text.length < room) return text;
    }
}

static int compare_is_space(char byte) { return byte == ' ' || (byte >= '\t' && byte <= '\r'); }

static char compare_lower(char byte) { return byte >= 'A' && byte <= 'Z' ? (char)(byte - 'A' + 'a') : byte; }

/* Takes a run of whitespace, or else a token, off the front of `rest`. */
static struct compare_text compare_take(struct compare_text *rest, int space) {
    struct compare_text run = {rest->start, 0};
    while (run.length < rest->length && compare_is_space(run.start[run.length]) == space) run.length++;
    rest->start += run.length;
    rest->length -= run.length;
    return run;
}

static int compare_equal(struct compare_text one, const char *other, size_t length, int in_any_case) {
    if (one.length != length) return 0;
    if (!in_any_case) return memcmp(one.start, other, length) == 0;
    for (size_t place = 0; place < length; place++) {
        if (compare_lower(one.start[place]) != compare_lower(other[place])) return 0;
    }
    return 1;
}

/* Counts the lines that end in a gap, and leaves in it only what follows the last. */
static size_t compare_line_ends(struct compare_text *gap) {
    size_t count = 0;
    for (char *end; (end = (char *)memchr(gap->start, '\n', gap->length)); count++) {
        gap->length -= (size_t)(end + 1 - gap->start);
        gap->start = end + 1;
    }
    return count;
}

/* `inf`, `nan` and hexadecimal are words, not numbers. */
static int compare_number(struct compare_text token, double *number) {
    char digits[COMPARE_LONGEST_NUMBER + 1], *end;
    if (token.length == 0 || token.length > COMPARE_LONGEST_NUMBER) return 0;
    memcpy(digits, token.start, token.length);
    digits[token.length] = 0;
    if (strspn(digits, "0123456789+-.eE") != token.length) return 0;
    *number = strtod(digits, &end);
    return *end == 0 && fabs(*number) <= DBL_MAX;
}

static int compare_tokens(struct compare_text answer, struct compare_text output) {
    int is_yes_or_no = compare_equal(answer, "yes", 3, 1) || compare_equal(answer, "no", 2, 1);
    int in_any_case = compare_how.ignores_case || (compare_how.stock == COMPARE_YES_NO && is_yes_or_no);
    if (compare_equal(answer, output.start, output.length, in_any_case)) return 1;
    double expected, got;
    if (!compare_how.has_tolerance || !compare_number(answer, &expected) || !compare_number(output, &got)) return 0;
    double allowed = compare_how.relative * fabs(expected);
    if (allowed < compare_how.absolute) allowed = compare_how.absolute;
    double rounding = DBL_EPSILON * (fabs(expected) > fabs(got) ? fabs(expected) : fabs(got));
    if (rounding > allowed / 1000) rounding = allowed / 1000;
    return fabs(got - expected) <= allowed + (compare_how.forgives_rounding ? rounding : 0);
}

static const char *compare_in_order(struct compare_text answer, struct compare_text output) {
    static char message[200];
    for (size_t line = 1;;) {
        struct compare_text due = compare_take(&answer, 1), gap = compare_take(&output, 1);
        int same_gap = compare_equal(due, gap.start, gap.length, 0);
        size_t due_ends = compare_line_ends(&due), ends = compare_line_ends(&gap);
        struct compare_text expected = compare_take(&answer, 0), got = compare_take(&output, 0);
        line += ends;
        if (!compare_tokens(expected, got)) {
            snprintf(message, sizeof message, "line %zu: expected \"%.*s\", got \"%.*s\"", line,
                     expected.length < 40 ? (int)expected.length : 40, expected.start,
                     got.length < 40 ? (int)got.length : 40, got.start);
            return message;
        }
        int is_at_end = expected.length == 0, fits = 1;
        if (compare_how.mode == COMPARE_EXACT) fits = same_gap;
        if (compare_how.mode == COMPARE_LINES && !is_at_end) fits = due_ends == ends;
        if (compare_how.mode >= COMPARE_TRIMMED && !is_at_end) {
            fits = due_ends == ends && compare_equal(due, gap.start, gap.length, 0);
        }
        if (!fits) {
            snprintf(message, sizeof message, "line %zu: the whitespace differs", line);
            return message;
        }
        if (is_at_end) return NULL;
    }
}

/* Takes a line off `rest`, and returns the spaces that it ends in. CRs count for nothing, and are dropped in place. */
static struct compare_text compare_line(struct compare_text *rest, int *has_text) {
    struct compare_text spaces = {rest->start, 0};
    for (*has_text = 0; rest->length > 0;) {
        char byte = *rest->start++;
        rest->length--;
        if (byte == '\n') break;
        if (byte == '\r') continue;
        *has_text = 1;
        if (compare_is_space(byte)) spaces.start[spaces.length++] = byte;
        else spaces.length = 0;
    }
    return spaces;
}

static const char *compare_ends_of_lines(struct compare_text answer, struct compare_text output) {
    int ends_alike = 1;
    while (answer.length > 0 || output.length > 0) {
        int is_due = answer.length > 0, is_given = output.length > 0, answer_has_text, output_has_text;
        struct compare_text due = compare_line(&answer, &answer_has_text), given = compare_line(&output, &output_has_text);
        if (compare_how.mode == COMPARE_HYDRO) {
            if (answer_has_text || output_has_text) ends_alike = answer_has_text == output_has_text;
        } else if (compare_how.mode == COMPARE_HYDRO_STRICT && is_due != is_given) {
            return "the number of lines differs";
        } else if (compare_how.mode == COMPARE_FCMP && !answer_has_text && answer.length == 0) {
            break;
        } else if (is_due && !compare_equal(due, given.start, given.length, 0)) {
            return "the spaces at the end of a line differ";
        }
    }
    return ends_alike ? NULL : "only one of the output and the answer ends in a line of spaces";
}

static int compare_order(const void *left, const void *right) {
    const struct compare_text *one = (const struct compare_text *)left, *other = (const struct compare_text *)right;
    if (one->length != other->length) return one->length < other->length ? -1 : 1;
    return memcmp(one->start, other->start, one->length);
}

/* Its tokens or lines, sorted, and no more than `most` of them. Each is tidied where it lies. */
static struct compare_text *compare_items(struct compare_text rest, size_t most, size_t *count) {
    struct compare_text *items = (struct compare_text *)compare_grown(NULL, sizeof *items);
    compare_take(&rest, 1);
    for (*count = 0; rest.length > 0 && *count < most; ++*count) {
        struct compare_text item = {rest.start, 0};
        for (;;) {
            struct compare_text token = compare_take(&rest, 0), gap = compare_take(&rest, 1);
            int is_last = compare_line_ends(&gap) > 0 || rest.length == 0;
            for (size_t place = 0; place < token.length; place++) {
                char byte = token.start[place];
                item.start[item.length++] = compare_how.ignores_case ? compare_lower(byte) : byte;
            }
            if (is_last || compare_how.stock == COMPARE_UNORDERED_TOKENS) break;
            item.start[item.length++] = ' ';
        }
        int is_full = (*count & (*count + 1)) == 0;
        if (is_full) items = (struct compare_text *)compare_grown(items, 2 * (*count + 1) * sizeof *items);
        items[*count] = item;
    }
    qsort(items, *count, sizeof *items, compare_order);
    return items;
}

static const char *compare_in_any_order(struct compare_text answer, struct compare_text output) {
    size_t due, given;
    struct compare_text *expected = compare_items(answer, (size_t)-1, &due), *got = compare_items(output, due + 1, &given);
    int is_same = due == given;
    for (size_t place = 0; is_same && place < due; place++) is_same = compare_order(expected + place, got + place) == 0;
    return is_same ? NULL : "the output does not hold the items of the answer, each as often";
}

/* What is wrong with the output, or NULL. */
static const char *compare_files(FILE *answer, FILE *output) {
    int is_ordered = compare_how.stock == COMPARE_IN_ORDER || compare_how.stock == COMPARE_YES_NO;
    struct compare_text expected = compare_read(answer), got = compare_read(output);
    if (!is_ordered) return compare_in_any_order(expected, got);
    const char *fault = compare_in_order(expected, got);
    return fault || compare_how.mode <= COMPARE_TRIMMED ? fault : compare_ends_of_lines(expected, got);
}

#ifndef COMPARE_WITHOUT_MAIN
/* An ICPC output validator: `compare INPUT ANSWER FEEDBACK < OUTPUT`. */
int main(int count, char **arguments) {
    FILE *answer = count > 3 ? fopen(arguments[2], "rb") : NULL;
    if (!answer) return 1;
    const char *fault = compare_files(answer, stdin);
    if (!fault) return 42;
    char path[4200];
    snprintf(path, sizeof path, "%s/judgemessage.txt", arguments[3]);
    FILE *message = fopen(path, "w");
    if (message) fprintf(message, "%s\n", fault);
    return 43;
}
#endif
