"""What the source questions, tokens and mutants make of C and C++."""

import subprocess

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.intake.submission import SourceFile
from grader.languages.c.source.mutants import mutants
from grader.languages.c.source.outline import OUTLINE_READERS
from grader.languages.c.source.tokens import tokens
from grader.source.code import CONSTRUCTS, Code

C = r"""#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#define EACH(i, n) for (int i = 0; i < (n); i++)
#define SWAP(a, b) do { int t = a; a = b; b = t; } while (0)
#define SIZE 3
typedef struct { const char *name; int marks[3]; } Student;
int total, table[SIZE] = {1};
static const int LIMIT = 3;
extern int elsewhere;
int (*hook)(int);
int is_odd(int n);
int is_even(int n) { return n == 0 ? 1 : is_odd(n - 1); }
int is_odd(int n) { return n != 0 && is_even(n - 1); }
static int compare(const void *a, const void *b) { return strcmp(a, b); }
void order(int *v, int n) { qsort(v, n, sizeof *v, compare); }
int sum(int v[], int n) { int s = 0; EACH(i, n) s += v[i]; return s; }
int new(int class) { static int calls; SWAP(class, calls); return calls; }
#if 0
int old(int n) { while (n) old(n; }
#else
int abs(int n) { return n < 0 ? -n : n; }
#endif
int main(void) {
    // while (1) gets(s);
    switch (abs(-2)) { case 1: break; }
    while (total < LIMIT) { if (sum(table, SIZE)) break; goto end; }
end:
    puts("for (;;) qsort()");
    return 0;
}
"""
HEADER = """#include <vector>
class Tree : public Base<int> {
    struct Node { int key; Node *left; int size() const; };
    Node *root = nullptr;
    std::vector<int> keys;
    int height(Node *at) const;
public:
    static int made;
    static const int MOST = 9;
    int visits;
    Tree();
    int height() const { return height(root); }
    int size() const;
    void sort();
    bool operator<(const Tree &other) const;
};
"""
TREE = """#include <algorithm>
#include <string.h>
#include "tree.h"
using namespace std;
int Tree::made = 0;
namespace util { int max(int a, int b) { return std::max(a, b); } }
Tree::Tree() { try { made++; } catch (...) {} }
int Tree::height(Node *at) const { return at ? 1 + util::max(height(at->left), 0) : 0; }
int Tree::size() const { return keys.size(); }
void Tree::sort() { std::sort(keys.begin(), keys.end(), [](int a, int b) { return a > b; }); }
bool Tree::operator<(const Tree &other) const { for (int key : keys) if (key) return true; return false; }
int main() { Tree tree; vector<int> v; tree.sort(); reverse(v.begin(), v.end()); }
"""


def code_of(language, **files):
    return Code([OUTLINE_READERS[language](SourceFile(name.replace("_", "."), text)) for name, text in files.items()])


def lines(findings):
    return [finding.line for finding in findings]


@pytest.mark.parametrize(
    ("construct", "found"),
    {
        "for": [4],
        "while": [27],
        "break": [27],
        "goto": [27],
        "switch": [26],
        "conditional": [13, 22],
        "global": [8, 8, 11],
        "recursion": [13, 14],
    }.items(),
)
def test_constructs_are_found_in_code_and_macros_but_not_in_comments_texts_or_dead_code(construct, found):
    assert lines(code_of("c", a_c=C).uses(construct)) == found


def test_a_question_about_one_function_follows_its_macros_and_the_functions_that_it_passes():
    code = code_of("c", a_c=C)
    assert lines(code.only("sum").uses("loop")) == [4]
    assert code.only("new").uses("loop") == []
    assert lines(code.only("order").calls("strcmp", "qsort")) == [15, 16]
    assert code.calls("abs", "gets") == []
    assert code.reaches(None, "order", "strcmp") and not code.reaches(None, None, "qsort")
    assert lines(code.imports("<string.h>")) == [3] and code.imports("string") == []


def test_declarations_are_read_as_written():
    code = code_of("c", a_c=C)
    assert code.outlines[0].has_main
    assert [field.type for field in code.find_class("Student").fields] == ["const char *", "int [3]"]
    assert (code.find_function("sum").parameters, code.find_function("sum").returns) == (("int []", "int"), "int")
    assert code.find_function("main").parameters == () and code.find_function("old") is None
    assert code_of("c", a_c="main() { return f(); }").outlines[0].has_main


def test_a_class_includes_the_methods_that_are_defined_outside_it():
    code = code_of("cpp", tree_h=HEADER, tree_cpp=TREE)
    assert code.find_class("Tree").parents == ("Base",)
    assert lines(code.uses("recursion")) == [8] == lines(code.only("Tree.height").uses("recursion"))
    assert lines(code.only("Tree").uses("try", "lambda", "loop")) == [7, 10, 11]
    assert code.only("Tree.size").uses("loop", "recursion") == []
    assert lines(code.calls("std::sort", "std::reverse")) == [10, 12] and lines(code.calls("sort")) == [10]
    assert lines(code.exposed_fields()) == [8, 10] and lines(code.uses("global")) == [8]
    assert code.reaches("Tree", "sort", "begin") and code.find_function("size") is None


def test_a_disguise_leaves_the_tokens_alone():
    def kinds(source):
        return sorted([kind for kind, _, _ in part] for part in tokens(SourceFile("a.cpp", source), "cpp").passages)

    plain = "int twice(int n) { return 2 * n; }\nint main() { int a; std::cin >> a; if (a) std::cout << twice(a); }"
    disguised = """#include <map>
        using namespace std;
        int f(int);
        int main() { int unused = 4; int b; /* read */ cin >> b; if (0) { b++; } if (b) { cout << f(b); } }
        static int f(const int k) { return 2 * k; }"""
    assert kinds(plain) == kinds(disguised) != kinds(plain.replace("if", "while"))


def test_mutants_keep_their_lines_and_compile(tmp_path):
    source = """#include <stdio.h>
#define MOST 10
int main(void) {
    int n = -1;
    if (scanf("%d", &n) == 1 && n < MOST) printf("%d\\n", n + 1);
    return 0;
}
"""
    made = list(mutants(SourceFile("a.c", source), "c"))
    assert {one.kind for one in made} == {
        "constant",
        "comparison",
        "bound",
        "boolean",
        "statement",
        "text",
        "arithmetic",
    }
    assert {one.line for one in made} == {2, 4, 5} and all('scanf("%d"' in one.file.text for one in made)
    for number, one in enumerate(made):
        (tmp_path / f"{number}.c").write_text(one.file.text)
    subprocess.run(["gcc", "-fsyntax-only", *tmp_path.glob("*.c")], check=True)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.sampled_from([("c", C), ("cpp", HEADER + TREE)]),
    st.integers(0, 1100),
    st.integers(0, 200),
    st.text('é#{(<"', max_size=2),
)
def test_any_damaged_file_can_be_read(sample, start, length, noise):
    language, whole = sample
    file = SourceFile("a.c", whole[:start] + noise + whole[start + length :])
    code = Code([OUTLINE_READERS[language](file)])
    last = file.text.count("\n") + 1
    assert all(1 <= use.line <= last for use in code.outlines[0].details.constructs if use.what in CONSTRUCTS)
    assert all(one.file.text.count("\n") + 1 == last for one in mutants(file, language))
    assert tokens(file, language).file == file
