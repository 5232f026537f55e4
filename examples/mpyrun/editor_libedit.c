/* The prompt's editor, on libedit. Keys come through the console, which scripts also read from. */
#include "editor.h"
#include "names.h"

#include <dlfcn.h>
#include <histedit.h>
#include <langinfo.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <wchar.h>

enum { HISTORY_LINES = 1000 };

/* Linking libedit would add a fifth to the start of every run, so the prompt loads it. */

/* clang-format off */
#define LIBEDIT_FUNCTIONS(X) \
    X(el_end) X(el_get) X(el_gets) X(el_init) X(el_insertstr) X(el_line) X(el_set) X(el_source) \
    X(history) X(history_end) X(history_init)
/* clang-format on */

static struct {
#define DECLARE(name) __typeof__(name) *(name);
    LIBEDIT_FUNCTIONS(DECLARE)
} libedit;

static bool load_libedit(void)
{
    /* Debian's name for it, and its authors'. */
    void *library = dlopen("libedit.so.2", RTLD_LAZY);
    if (!library)
        library = dlopen("libedit.so.0", RTLD_LAZY);
    bool has_all = library != NULL;
#define FIND(name) has_all = has_all && (libedit.name = dlsym(library, #name));
    LIBEDIT_FUNCTIONS(FIND)
    return has_all;
}

struct line_editor {
    EditLine *edit;
    History *history;
    char history_path[PATH_MAX]; /* Empty for none. */
    mpy_vm *vm;
    uint64_t steps;
    const char *prompt;
    line_outcome outcome; /* Of the latest key. */
};

static line_editor *editor_of(EditLine *edit)
{
    void *editor = NULL;
    libedit.el_get(edit, EL_CLIENTDATA, &editor);
    return editor;
}

static const char *give_prompt(EditLine *edit)
{
    return editor_of(edit)->prompt;
}

/* Returns 1, or else 0 for no key. Bytes that are not a character are dropped. */
static int read_key(EditLine *edit, wchar_t *key)
{
    line_editor *editor = editor_of(edit);
    mbstate_t state = { 0 };
    for (char byte; (editor->outcome = console_read_byte(&byte)) == LINE_READ;) {
        size_t size = mbrtowc(key, &byte, 1, &state);
        if (size <= 1)
            return 1;
        if (size == (size_t)-1)
            state = (mbstate_t){ 0 };
    }
    return 0;
}

/* Completion */

/* Adds what all the candidates share, or else lists them. */
static unsigned char offer(EditLine *edit, name_list *candidates, size_t typed_size)
{
    size_t shared_size = common_prefix_size(candidates);
    if (shared_size > typed_size) {
        candidates->names[0][shared_size] = '\0';
        return libedit.el_insertstr(edit, candidates->names[0] + typed_size) == 0 ? CC_REFRESH
                                                                                  : CC_ERROR;
    }
    if (candidates->count < 2)
        return CC_REFRESH_BEEP;
    (void)putchar('\n');
    print_in_columns(candidates);
    return CC_REDISPLAY;
}

static unsigned char on_tab(EditLine *edit, int key)
{
    (void)key;
    const line_editor *editor = editor_of(edit);
    const LineInfo *line = libedit.el_line(edit);
    size_t size = (size_t)(line->cursor - line->buffer);
    bool is_pasted = console_is_pasting();
    if (is_pasted || strspn(line->buffer, " \t") >= size)
        return libedit.el_insertstr(edit, is_pasted ? "\t" : "    ") == 0 ? CC_REFRESH : CC_ERROR;
    name_list candidates = { 0 };
    (void)mpy_vm_set_steps(editor->vm, editor->steps, NULL);
    size_t typed_size = find_completions(editor->vm, line->buffer, size, &candidates);
    unsigned char result = offer(edit, &candidates, typed_size);
    free_names(&candidates);
    return result;
}

/* History */

static void load_history(line_editor *editor)
{
    const char *chosen = getenv("MPYRUN_HISTORY"), *home = getenv("HOME");
    if ((chosen || home) && snprintf(editor->history_path, PATH_MAX, "%s%s", chosen ? chosen : home,
                                     chosen ? "" : "/.mpyrun_history") >= PATH_MAX)
        editor->history_path[0] = '\0';
    HistEvent event;
    libedit.history(editor->history, &event, H_SETSIZE, HISTORY_LINES);
    libedit.history(editor->history, &event, H_SETUNIQUE, 1);
    if (editor->history_path[0])
        libedit.history(editor->history, &event, H_LOAD, editor->history_path);
}

static void remember(line_editor *editor, const char *line)
{
    char *entry = strndup(line, strcspn(line, "\n"));
    HistEvent event;
    if (entry && entry[strspn(entry, " \t")] != '\0')
        libedit.history(editor->history, &event, H_ENTER, entry);
    free(entry);
}

/* The editor */

static void configure(line_editor *editor)
{
    EditLine *edit = editor->edit;
    libedit.el_set(edit, EL_CLIENTDATA, editor);
    libedit.el_set(edit, EL_PROMPT, give_prompt);
    libedit.el_set(edit, EL_GETCFN, read_key);
    libedit.el_set(edit, EL_HIST, libedit.history, editor->history);
    libedit.el_set(edit, EL_EDITOR, "emacs");
    /* What is typed ahead may go to input(), which must see its newlines. */
    libedit.el_set(edit, EL_SETTY, "-d", "-inlcr", NULL);
    libedit.el_set(edit, EL_ADDFN, "complete", "Complete a name, or indent", on_tab);
    libedit.el_set(edit, EL_BIND, "^I", "complete", NULL);
    libedit.el_set(edit, EL_BIND, "^R", "em-inc-search-prev", NULL);
    libedit.el_set(edit, EL_BIND, "^W", "ed-delete-prev-word", NULL);
    libedit.el_set(edit, EL_BIND, "\\e[3~", "ed-delete-next-char", NULL);
    libedit.el_source(edit, NULL);
}

/* libedit decodes keys by the locale, and source is UTF-8 whatever that says. */
static bool select_utf8(void)
{
    return (setlocale(LC_CTYPE, "") && strcmp(nl_langinfo(CODESET), "UTF-8") == 0) ||
           setlocale(LC_CTYPE, "C.UTF-8");
}

line_editor *editor_open(mpy_vm *vm, uint64_t steps)
{
    const char *terminal = getenv("TERM");
    if (!isatty(STDIN_FILENO) || !isatty(STDOUT_FILENO) ||
        (terminal && strcmp(terminal, "dumb") == 0) || !load_libedit() || !select_utf8())
        return NULL;
    line_editor *editor = malloc(sizeof *editor);
    if (!editor)
        return NULL;
    *editor = (line_editor){ .edit = libedit.el_init("mpyrun", stdin, stdout, stderr),
                             .history = libedit.history_init(),
                             .vm = vm,
                             .steps = steps };
    if (!editor->edit || !editor->history) {
        editor_close(editor);
        return NULL;
    }
    load_history(editor);
    configure(editor);
    return editor;
}

void editor_close(line_editor *editor)
{
    if (!editor)
        return;
    HistEvent event;
    if (editor->history_path[0])
        libedit.history(editor->history, &event, H_SAVE, editor->history_path);
    if (editor->edit)
        libedit.el_end(editor->edit);
    if (editor->history)
        libedit.history_end(editor->history);
    free(editor);
}

line_outcome editor_read_line(line_editor *editor, const char *prompt, file_contents *text)
{
    editor->prompt = prompt;
    editor->outcome = LINE_READ;
    console_forget_interrupt();
    /* Before the prompt shows, so that the terminal echoes no key that answers it. */
    libedit.el_set(editor->edit, EL_PREP_TERM, 1);
    int count;
    const char *line = libedit.el_gets(editor->edit, &count);
    if (editor->outcome != LINE_READ || !line)
        return editor->outcome == LINE_INTERRUPTED ? LINE_INTERRUPTED : LINE_END_OF_INPUT;
    remember(editor, line);
    bool is_stored = append_to_contents(text, line, strcspn(line, "\n")) == MPY_OK &&
                     append_to_contents(text, "\n", 1) == MPY_OK;
    return is_stored ? LINE_READ : LINE_END_OF_INPUT;
}
