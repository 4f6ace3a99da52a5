"""What the commonest errors of gcc, clang and the linker mean, for a beginner.

A row says only what is true of every case that it matches. A remedy needs a pattern that shows that it fits.
"""

import re

from grader.languages.capabilities import MissingToken
from grader.source.error_advice import Advice, advise, pasted_characters

_HEADERS = {
    "c": {
        "stdio.h": "FILE|stdin|stdout|stderr|EOF|printf|scanf|puts|fgets|getchar|putchar|fopen",
        "stdlib.h": "RAND_MAX|EXIT_SUCCESS|EXIT_FAILURE|NULL|size_t|malloc|calloc|free|rand|srand|exit|atoi|abs",
        "string.h": "strlen|strcmp|strcpy|strcat|strncpy|strchr|memset",
        "math.h": "sqrt|pow|fabs|floor|ceil|round|sin|cos",
        "ctype.h": "isalpha|isdigit|isupper|islower|isspace|toupper|tolower",
        "stdbool.h": "bool|true|false",
        "limits.h": "(?:U?INT|U?L?LONG|U?SHRT|[SU]?CHAR)_M(?:AX|IN)",
        "stdint.h": r"u?int\d+_t",
        "time.h": "time_t|CLOCKS_PER_SEC",
    },
    "cpp": {
        "iostream": "cout|cin|cerr|endl",
        "iomanip": "setw|setprecision|setfill",
        "string": "string|getline|to_string|stoi",
        "vector": "vector",
        "fstream": "ifstream|ofstream",
        "sstream": "[io]?stringstream",
    },
}
_UNKNOWN = (
    r"^(?:'({0})' (?:undeclared|was not declared|does not name a type|is not a member of 'std')|(?:use of undeclared "
    r"identifier|unknown type name|no template named|implicit declaration of function|call to undeclared \w* "
    r"?function) "
    r"'({0})')"
)
_STRAIGHT_QUOTES = str.maketrans("‘’", "''")
_NO_FILE = r"^'?({0})(?:: No such file|' file not found)"
_UNDEFINED = r"undefined (?:reference to|symbol:?) [`']?_?({0})"
_OPERANDS = r"^(?:no match for 'operator|invalid operands)"
_OUTSIDE = (
    "This line is outside any function. Move it into one, or count the braces above it: "
    "a }} too many ends one early, and so does a missing {{."
)
_WINDOWS = "{0} exists only on Windows. Use what the standard library has instead."

# fmt: off
_ROWS = (
    Advice("", "The language's own words are all in small letters. Write {0} without the capital.",
           "^expected|undeclared|not declared|^unknown type|does not name a type",
           r"^[\s}]*(?:else\s+)?(If|Else|While|For|Return|Int|Void|Char|Float|Double)\b(?!\s*[=.])"),
    Advice("", "A # is missing before {0}.", line=r'^\s*(include(?=\s*[<"])|define(?= [A-Z]))'),
    Advice("", "The header's name lacks its closing >.", "^missing terminating >|^expected '>'",
           r"#\s*include\s*<[^>]*$"),
    Advice("c", "C writes && for and, and || for or.", r"^expected '\)'", r'^[^"/]*\s(?:and|or)\s'),
    Advice("", "The arguments of {0} go in round brackets.", "^expected ';'", r'^\s*(printf|scanf|puts)\s*"'),
    Advice("", "A comma is missing between two arguments of scanf.", _OPERANDS, r"\bscanf\s*\(.*&\w+ +&\w"),
    Advice("", "To test another condition, write else if (...). A plain else takes no condition.", "^expected ';'",
           r"^[\s}]*(?:else\s*\(|elif\b|elseif\b)"),
    Advice("", "The three parts of a for are separated by two semicolons: for (int i = 0; i < n; i++).",
           "^expected|^redefinition", r"^\s*for\s*\([^;:()]*,[^;:()]*\)"),
    Advice("", "The = comes second in a comparison: write {0}=.", "^expected",
           r"\b(?:if|while|for)\b[^\"]*[^=]=([<>])"),
    Advice("", "A text starts with \" but does not end on the same line. Add the closing \".",
           '^missing terminating "|^expected expression', r"""^[^"'/]*"[^"]*$"""),
    Advice("", 'One " on this line has no partner.', '^missing terminating "'),
    Advice("", "Single quotes hold one character, as in 'a', and come in pairs.", "^missing terminating '|^empty char"),
    Advice("", "A comment starts with /* and never ends. Close it with */.", r"^unterminated (?:/\* )?comment"),
    Advice("", "There is no if just before this else. Look for a semicolon straight after the if (...), or for "
           "missing braces around the lines between them.", "^'else' without|^expected expression$", r"^[\s}]*else\b"),
    Advice("", "A semicolon (;) is missing after the closing brace of a struct, a class or an enum.",
           r"^expected ';' after (?:struct|class|union|enum)|^expected ';', identifier or '\(' before"),
    Advice("", "The statement should have ended at this spot. Look for a missing semicolon (;), here or at the end of "
           "the line before, or for a missing comma or operator.", r"^expected (?:',' or )?';'|^expected '=', ','"),
    Advice("", "The compiler expected a closing {0} here. Check that each opening bracket has its partner, and that no "
           "comma or operator is missing.", r"^expected '([)\]])'"),
    Advice("", "The condition of an if, a while or a switch goes in round brackets.", r"^expected '\('",
           r"\b(?:if|while|switch)\s+[^\s(]"),
    Advice("", "The file ends too early: a closing brace }} is missing. Indent the code, and check that every {{ has "
           "its }}.",
           r"^expected (?:declaration or statement|'\}') at end of input"),
    Advice("", "A closing brace }} is missing. Check that every {{ has its }}.", r"^expected '\}'$", r"^\s*\}?\s*$"),
    Advice("", "This function starts inside another one. Either the function above lacks its closing brace }}, or "
           "this one must move out of it.", "function.definition is not allowed here"),
    Advice("", _OUTSIDE, r"^expected (?:identifier or '\('|unqualified-id)", r"^\s*(?:return|if|for|while)\b"),
    Advice("", _OUTSIDE, "^expected (?:declaration specifiers|parameter declarator)",
           r"^\s*(?:printf|scanf|puts)\s*\("),
    Advice("", "To pass a whole array, write its name alone, without [].", "^expected (?:primary-)?expression",
           r"[(,]\s*\w+\[\]\s*[,)]"),
    Advice("", "A value is missing or a symbol is out of place. Look for an operator with nothing after it, a spare "
           "comma or bracket, or a type where a value belongs.", "^expected (?:primary-)?expression"),
    Advice("", "A number that starts with 0 is read as octal. Leave the 0 out.", "^invalid digit .* octal"),
    Advice("", "There is no such instruction. Check the word after the #. A comment starts with //.",
           "^invalid preproc"),
    Advice("", _WINDOWS, _NO_FILE.format(r"conio\.h|[wW]indows\.h")),
    Advice("", "graphics.h is no part of the standard library, and a graded program has no window.",
           _NO_FILE.format(r"graphics\.h")),
    Advice("cpp", "This header's name is written without .h.", _NO_FILE.format(r"(?:iostream|fstream|iomanip)\.h")),
    Advice("c", "{0} belongs to C++, and this program is built as C. Use printf and scanf, from <stdio.h>.",
           _NO_FILE.format("iostream") + "|" + _UNKNOWN.format("cout|cin")),
    Advice("", "{0} could not be found. Check its spelling and its capitals, and hand it in, in the same folder as "
           "this "
           "file.", _NO_FILE.format(r"[^':]+"), r'#\s*include\s*"'),
    Advice("", "{0} could not be found among the standard headers. Check its spelling. A header of your own goes in "
           "double quotes.", _NO_FILE.format(r"[^':]+"), r"#\s*include\s*<"),
    *(Advice("", f"{{0}} comes from <{header}>. Put #include <{header}> at the top of the file.",
           _UNKNOWN.format(names))
      for header, names in _HEADERS["c"].items()),
    *(Advice("cpp", f"{{0}} needs #include <{header}> at the top of the file, and either std:: before it or the line "
             "using namespace std;.", _UNKNOWN.format(names)) for header, names in _HEADERS["cpp"].items()),
    Advice("c", "C has no type string. Keep a text in an array of char, as in char name[50].",
           _UNKNOWN.format("string")),
    Advice("c", "In C this type's full name is struct {0}, unless a typedef gives it a shorter one.",
           r"^unknown type name '(\w+)'; use 'struct'|^must use 'struct' tag to refer to type '(\w+)'"),
    Advice("", "{0} is not declared at this point. Check its spelling and its capitals. A name must be declared above "
           "its first use, and one that is declared in a loop or between braces exists only there.",
           _UNKNOWN.format(r"\w+")),
    Advice("", "This name is declared twice. To change a variable that already exists, leave its type out. A header "
           "that is included twice needs an include guard.",
           "^re(?:definition|declaration) of|^conflicting declaration"),
    Advice("", "This does not match the earlier declaration of {0}. A function and its prototype need the same types, "
           "and a function that is called above its definition needs a prototype.", r"^conflicting types for '(\w+)'"),
    Advice("", "This call has too {0} arguments. Compare it with the function's heading.", "^too (few|many) arguments"),
    Advice("", "No function or constructor of this name fits these arguments. Compare their number and their types "
           "with its heading.", "^no matching (?:member )?(?:function|constructor)"),
    Advice("", "This method is not declared in its class with just this name, these types and this const.",
           "^no declaration matches|^out-of-line definition of|^prototype for"),
    Advice("", "% works only on whole numbers. Use int, or fmod from <math.h>.",
           r"^invalid operands(?=.*'(?:double|float)')", r"^[^\"&|^<>]*%[^\"&|^<>]*$"),
    Advice("", "cout takes <<, which points towards it.", _OPERANDS, r"\bcout\s*>>"),
    Advice("", "cin takes >>, which points towards the variable.", _OPERANDS, r"\bcin\s*<<"),
    Advice("", "endl is for output only. Leave it out of a line that reads with cin.", "overloaded function",
           r">>\s*(?:std::)?endl"),
    Advice("", "<< cannot print a value of this type. Print its parts one by one, or define operator<< for it.",
           r"^(?:no match for 'operator<<' \(operand types are|invalid operands to binary expression \() "
           r"?'[\w:]*ostream"
           r"(?!.*(?:overloaded|'void'))"),
    Advice("", "This operator cannot be used on values of these two types.", _OPERANDS),
    Advice("", "An array cannot be assigned with =. Copy a text with strcpy, and another array element by element.",
           "^assignment to expression with array type|^array type .* not assignable|^invalid array assignment"),
    Advice("", "What stands left of = must be a variable or an element. To compare two values, write ==.",
           "^lvalue required as left operand of assign|^expression is not assignable", r"[^=!<>+*/-]=[^=]"),
    Advice("", "This is declared const, so it cannot be changed.", "of read-only|^cannot assign to .* const-qualified"),
    Advice("", "This object is const here, so only methods that are marked const can be called on it.",
           "as 'this' argument discards qualifiers|function is not marked const"),
    Advice("", "This is a pointer. Reach the members of what it points to with ->, not with a dot.", "to use '->'"),
    Advice("", "This is not a pointer. Reach the members of a struct or an object with a dot, not with ->.",
           r"^invalid type argument of '->'|^base operand of '->'|is not a pointer; did you mean to use '\.'"),
    Advice("", "This is not a pointer, so * cannot stand before it.", r"argument of unary '\*'|^indirection requires"),
    Advice("", "This type has no member called {0}. Check its spelling.", r"no member named '(\w+)'(?! in namespace)"),
    Advice("", "This member is private, so only its own class can use it. Go through a public method.",
           "' is private|is a private member"),
    Advice("", "To call a method, put brackets after its name.",
           r"^invalid use of (?:non-static )?member function|member function must be called|^cannot convert .* from "
           r"type .*::\)\("),
    Advice("", "What stands before the [ is not an array. Check its declaration, and the number of [ ].",
           "^subscripted value"),
    Advice("", "This must be a whole number.",
           "^array subscript is not|^switch quantity not|expression of integer type"),
    Advice("", "What stands before the ( is not a function. To multiply, write the *.",
           "^called object|used as a function"),
    Advice("", "This uses the result of a function that returns nothing (void).",
           "^void value not ignored|^invalid use of void expr|of incompatible type 'void'$"),
    Advice("", "{0} works only inside a loop (break also in a switch). Check the braces, and look for a semicolon "
           "straight after the loop's heading.", "^'?(break|continue)'? statement not"),
    Advice("", "Two cases of this switch have the same value.", "^duplicate case value"),
    Advice("", "An earlier case declares a variable. Put braces around that case's lines.",
           "^jump to case label|^cannot jump from switch"),
    Advice("", "The size of this array is a variable, so it cannot be filled with = {{...}}. Use a loop, or #define "
           "the size.",
           "^variable-sized object"),
    Advice("", "This class is abstract: it has a pure virtual method with no body. Override every such method.",
           "abstract (?:type|class)"),
    Advice("", "A reference that is not const needs a variable of just its type, not a value.",
           "^cannot bind non-const"),
    Advice("", "This value has a different type from the one that is needed here.",
           "^invalid conversion|^cannot convert|^could not convert|^no viable conversion|^cannot initialize a"),
    Advice("", "The program has no main function. Check its spelling: int main(void).",
           _UNDEFINED.format(r"main\b|WinMain")),
    Advice("", _WINDOWS, _UNDEFINED.format(r"(?:getche?|kbhit|clrscr|Sleep|scanf_s|printf_s)\b")),
    Advice("", "A virtual method of {0} is declared but has no body.", r"undefined reference to `vtable for (\w+)"),
    Advice("", "{0} is used, but no file defines it. Check its spelling, and that you handed in the file with its "
           "body. "
           "Outside its class, a member's definition needs the class's name before it.",
           _UNDEFINED.format(r"\w+::[^'\n]+")),
    Advice("", "{0} is used, but no file defines it. Check its spelling, that it has a body as well as a prototype, "
           "and that you handed in the file with that body.", _UNDEFINED.format(r"[^'\n]+")),
    Advice("", "{0} is defined in more than one file. Define it in one source file, and only declare it in a header. "
           "Never #include a source file.", r"(?:multiple definition of|duplicate symbol:?) [`']?_?([^'\n]+)"),
)
# fmt: on


def explain_build(language: str, message: str, source_line: str) -> str:
    """`message` is one error as the tool words it, less the file, the line and "error:"."""
    message = message.translate(_STRAIGHT_QUOTES)
    is_stray = re.match("stray|extended character|unexpected character|non-ASCII|missing terminating", message)
    return (pasted_characters(source_line, "//") if is_stray else "") or advise(_ROWS, language, message, source_line)


def explain_format(warning: str) -> str:
    """Advice on a format of printf or scanf that garbles its value. A mere difference of width or sign gets none."""
    types = re.match(r"format .*?type '([^']+)'.* has type '([^']+)'(?: .aka '([^']+)')?", warning)
    if not types:
        return ""
    wanted, given = types[1], types[3] or types[2]
    if wanted.endswith("*") and not re.search(r"[*\[]", given) and wanted != "char *":
        return "scanf needs the address of the variable. Put & before its name." if wanted != "void *" else ""
    if re.findall("float|double", wanted) == re.findall("float|double", given):
        return ""
    return (
        f"The format is for {wanted.strip(' *')}, but the argument is {given.strip(' *')}. "
        "Use %d for an int, %f for a float and %lf for a double."
    )


def missing_name(message: str) -> str:
    """The name that an error finds undeclared or undefined, if it is such an error."""
    patterns = _UNKNOWN, _UNDEFINED.replace("_?", ""), "^no member named '({0})' in namespace 'std'"
    found = re.search("|".join(patterns).format(r"\w+"), message)
    return found[found.lastindex or 0] if found else ""


def missing_token(message: str) -> MissingToken | None:
    message = message.translate(_STRAIGHT_QUOTES)
    if re.match(r"expected (declaration or statement|'\}') at end of input", message):
        return MissingToken("}", at_end_of_file=True)
    if message.startswith("expected '=', ',', ';'"):
        return MissingToken(";")
    return MissingToken(named[1]) if (named := re.match(r"expected (?:',' or )?'([;)\]])'", message)) else None
