"""What Python's commonest messages mean, for a beginner."""

import re

from grader.source.error_advice import Advice, advise, pasted_characters

_SYNTAX = frozenset({"SyntaxError", "IndentationError", "TabError"})

# fmt: off
_BUILD = (
    Advice("", "This file mixes tabs and spaces for indenting. They look alike, but Python tells them apart. Indent "
           "every line with spaces only.", "inconsistent use of tabs"),
    Advice("", "The line before ends with a colon, so this line must be indented under it. If there is nothing to do "
           "there yet, write pass.", "expected an indented block"),
    Advice("", "This line is indented, but no block starts above it. Line it up with the line before.",
           "unexpected indent"),
    Advice("", "This line's indentation matches none of the blocks above it. Line it up exactly with the block that "
           "it belongs to.", "unindent does not match|unexpected unindent"),
    Advice("", "A text starts with three quotes and never ends. Close it with the same three.",
           "unterminated triple-quoted"),
    Advice("", "A text starts with a quote but does not end on the same line. Add the closing quote. If the text "
           "holds an apostrophe, put double quotes around it.", "unterminated (?:f-)?string"),
    Advice("", "Inside the {{}}, use the other kind of quote than the one around the f-string.",
           r"f-string: unmatched '[(\[]'"),
    Advice("", "In an f-string, each {{ needs its }}, with a value between them. For a brace itself, write two.",
           r"f-string: (?:expecting '}'|single '}'|empty expr|valid expr)"),
    Advice("", "The {0} on this line is never closed. Add its partner.", r"'(.)' was never closed"),
    Advice("", "This {0} closes nothing. Remove it, or add the opening bracket that is missing.", r"unmatched '(.)'"),
    Advice("", "A bracket is closed by one of another kind. Check that ( ends with ), [ with ] and {{ with }}.",
           "does not match opening"),
    Advice("", "print is a function, so it needs brackets: print(\"Hello\").", "Missing parentheses in call to 'print"),
    Advice("", "Python spells else if as one word: elif.", line=r"^\s*(?:else\s+if|elseif|elsif)\b"),
    Advice("", "else takes no condition. Use elif for another test, or write else: alone.", line=r"^\s*else\s+[^:\s]"),
    Advice("", "Python's own words are in small letters. Write {0} without the capital.",
           line=r"^\s*(If|Else|Elif|While|For|Def|Class|Return|Import)\b(?!\s*[=.])"),
    Advice("", "Python does not put braces around blocks. End this line with a colon, and indent the lines under it.",
           line=r"^\s*(?:if|elif|else|while|for|def|class)\b[^#]*\{\s*$"),
    Advice("", "A colon (:) is missing. A line that starts with if, elif, else, while, for, def or class ends with "
           "one.", "expected ':'", r"^[^:]*$"),
    Advice("", "A def needs a name of one word and then round brackets, even if empty: def play():",
           r"expected '\('"),
    Advice("", "A single = stores a value in the name on its left. To compare two values write ==.",
           r"Maybe you meant '=='|perhaps you meant \"==\""),
    Advice("", "The left side of = must be a name that can hold a value, with no spaces or dashes in it.",
           "cannot assign to|illegal expression for augmented"),
    Advice("", "Two values stand side by side, on this line or from it to the next. A comma, an operator such "
           "as +, a quote or a bracket is missing.", "forgot a comma"),
    Advice("", "return works only inside a function, and this line is not indented under a def.",
           "'return' outside function"),
    Advice("", "This works only inside a loop, and this line is not indented under a while or a for.",
           "outside loop|not properly in loop"),
    Advice("", "A name cannot start with a digit, and multiplying needs a *, as in 2 * x.", r"invalid \w+ literal",
           r"(?<![\w.])\d+[a-zA-Z]"),
    Advice("", "A whole number cannot start with 0. Remove the zeros in front.", "leading zeros"),
    Advice("", "Parameters with a default value go last. Move them to the end of the brackets.",
           "non-default argument|without a default follows"),
    Advice("", "Values passed by name go last. Move the ones without a name to the front.",
           "positional argument follows"),
    Advice("", "The same name is used twice in these brackets. Rename or remove one.",
           "duplicate argument|argument repeated"),
    Advice("", "A try needs an except (or a finally) after it, indented as far as the try.", "expected 'except'"),
    Advice("", "In a text, a backslash starts a code such as \\n. For a backslash itself, write two.", "unicode error"),
    Advice("", "A backslash outside quotes must end its line. If you meant \\n, put it inside the quotes.",
           "line continuation"),
    Advice("", "Put the global line first in its function, before the name is used.",
           "before global decl|prior to global decl"),
    Advice("", "This needs a newer Python than the assignment allows. Write it in the older way.",
           "only supported in Python"),
    Advice("", "Python writes and, or and not as words, instead of &&, || and !.", line=r"&&|\|\||[\s(]![\w(]"),
    Advice("", "Python has no ++ or --. Write x += 1 or x -= 1.", line=r"\w(?:\+\+|--)\s*;?\s*$"),
    Advice("", "The = comes second: write >= or <=.", line=r"\s=[<>]"),
    Advice("", "A comment starts with # in Python.", line=r"^\s*(?://|/\*)"),
    Advice("", "This {0} has nothing to belong to. Indent it exactly as far as its if or try, with no less indented "
           "line between them.",
           line=r"^\s*(else|finally|except(?=\s*\w*\s*:)|elif(?= \w+(?: *[=!<>]=? *[\w\"]+)? *:))[^:]*:\s*$"),
    Advice("", "{0} is one of Python's own words, so it cannot be a name. Choose another.",
           line=r"^\s*(class|def|from|in|is|pass|lambda|global|try|for|if)\s*=[^=]"),
    Advice("", "Python cannot read this line. Look for a missing colon, quote, bracket, comma or operator, here or at "
           "the end of the line before.", "^invalid syntax|expected ':'"),
)

_STANDARD = "random|math|time|sys|os|logging|string|secrets|json|csv|re|itertools|collections|statistics"
_BUILT_IN = "int|float|str|bool|list|dict|set|tuple|range"
_NUMBER = "'(?:int|float)'"

_OF_THE_GRADER = (
    Advice("", "Do the work in Python itself. Threads are allowed.", "does not let a program start"),
    Advice("", "Read the data from a file that you hand in.", "does not let a program use the network"),
    Advice("OSError PermissionError FileNotFoundError", "When it is graded, a program can use only the files in its "
           "own folder. Give the file's name without the folders above that one.", r"\] [^:]+: '(?:/|\.\.|[A-Z]:|~)"),
    Advice("ModuleNotFoundError", "{0} exists only on Windows, and your work may be graded elsewhere. Do without it.",
           "named '(msvcrt|winreg)'"),
    Advice("", "Your computer's regional settings are not there when your work is graded. Use a format such as "
           "f\"${{amount:,.2f}}\".", "unsupported locale setting|using the 'C' locale"),
)

# Each row says only what follows from the message and the line. Where they leave the cause open, there is no row.
_CRASH = (
    Advice("NameError", "{0} has no value here. If you mean the module, add import {0} at the top of the file.",
           rf"name '({_STANDARD})' is not"),
    Advice("NameError", "Python writes these as True, False and None, with a capital.", r"name '(?:true|false|null)'"),
    Advice("NameError", "self exists only inside a method that has it as its first parameter: def play(self):",
           r"name 'self'"),
    Advice("NameError", "Python knows nothing called {0} here. Check its spelling and capitals, and that it gets a "
           "value before this line runs.", r"name '(\w+)'"),
    Advice("UnboundLocalError", "This function gives {0} a value somewhere, so {0} is the function's own variable, and "
           "this line reads it before it has a value.", r"variable '(\w+)'"),
    Advice("TypeError", "Text and a number cannot be compared. If the text came from input(), turn it into a number "
           "with int(...) or float(...) first.",
           f"not supported between instances of (?:'str' and {_NUMBER}|{_NUMBER} and 'str')"),
    Advice("TypeError AttributeError", "A value on this line is None. Find where it comes from: a function gives None "
           "when it ends without a return.", "NoneType"),
    Advice("TypeError", "Text and a number cannot be combined like this. Use str(number) to make text, or int(text) "
           "or float(text) to make a number.", r'concatenate str \(not "(?:int|float)"|unsupported operand.*: '
           f"(?:'str' and {_NUMBER}|{_NUMBER} and 'str')"),
    Advice("TypeError", "A function or a method is used here as a value. To call it, put () after its name.",
           "'(?:method|function|builtin_function_or_method)'(?! object is not subs)"),
    Advice("TypeError", "Square brackets follow a function here. To call it, use round brackets.",
           "'(?:method|function|builtin_function_or_method)' object is not subs"),
    Advice("TypeError", "Two objects of the class {0} cannot be put in order. Compare one of their fields, or give the "
           "class a __lt__ method.", r"not supported between instances of '([A-Z]\w*)' and '\1'"),
    Advice("TypeError", "+ joins a list only to another list. To add one item, use append.", "concatenate list"),
    Advice("TypeError", "The method was called without an object. Make one first, as in game = Game(), and call the "
           "method on that.", r"^[\w.<>]+\.(?!__)\w+\(\) missing 1 required positional argument: 'self'"),
    Advice("TypeError", "The call passes too few values. Compare it with the def line.", r"missing \d+ required pos"),
    Advice("TypeError", "The class has no __init__ method to take these values. Its name needs two underscores on "
           "each side, and it must be indented inside the class.", r"^[A-Z]\w*\(\) takes no arguments"),
    Advice("TypeError", "A method gets its object as its first value, so check that its def starts with self.",
           r"(?<!>)\.\w+\(\) takes 0 positional arguments but 1 was"),
    Advice("TypeError", "The call passes more values than the def takes. Python counts a method's object as the "
           "first of them.", r"(?<!>)\.\w+\(\) takes .*positional arguments? but"),
    Advice("TypeError", "The call passes more values than the def takes.", r"takes .*positional arguments? but"),
    Advice("TypeError", "The call names a parameter that the function does not have, or gives one twice.",
           "unexpected keyword argument|multiple values for"),
    Advice("TypeError", "Round brackets follow a value of the type {0}, which is not a function.",
           r"'(\w+)' object is not callable"),
    Advice("TypeError", "Square brackets follow a value of the type {0}, which has no positions or keys.",
           r"'(\w+)' object is not subscriptable"),
    Advice("TypeError", "A for loop cannot go through a number. To repeat n times, write for i in range(n).",
           "^'int' object is not iterable", r"\bfor \w+ in (?:\w+|len\([\w.]+\))\s*[:\])]"),
    Advice("TypeError", "A whole number is needed here, but / always gives a float. Use // to divide.",
           "indices must be.*not '?float|'float' object cannot be interpreted", r"[^/]/[^/]"),
    Advice("TypeError", "A whole number is needed here, but the value is text. int(...) turns digits into a number.",
           "'str' object cannot be interpreted as an integer"),
    Advice("TypeError", "A {0} cannot be changed. Build a new one instead.",
           "'(str|tuple)' object does not support item assignment"),
    Advice("TypeError", "A {0} can change, so it cannot go in a set or be a dictionary's key.",
           "unhashable type: '(list|dict|set)'"),
    Advice("TypeError", "Objects of a class that has __eq__, as a dataclass does, need __hash__ too before they can go "
           "in a set or be a dictionary's key.", "unhashable type: '[A-Z]"),
    Advice("TypeError", "No object can be made of a class that still has an abstract method. The message names those "
           "that this class lacks.", "instantiate abstract class"),
    Advice("TypeError", "{0} must return its text.", r"(__\w+__).* (?:returned non-string|must return a str)"),
    Advice("ValueError", "This text is empty, so it is not a number.",
           r"(?:invalid literal for int.*|could not convert string to float): '(?:\s|\\n)*'$"),
    Advice("ValueError", "int() takes no decimal point. float() does.", r"literal for int.*: '-?\d*\.\d+(?:\\n)?'$"),
    Advice("ValueError", "The text at the end of the message is not a number. Check where it comes from.",
           "invalid literal for int|could not convert string to float"),
    Advice("ValueError", "The number of names to fill differs from the number of values.", "values to unpack"),
    Advice("ValueError", "The value is not in the list. in tells whether it is.", "not in list"),
    Advice("ValueError", "The range for a random number is empty: its upper end is not above its lower end.",
           "empty range"),
    Advice("ValueError", "The file is already closed here. A with block closes it at its end.", "on closed file"),
    Advice("UnicodeDecodeError", "The file is not saved as UTF-8. Save it so, or tell open its encoding.", "^'utf-8'"),
    Advice("AttributeError ImportError", "The module {0} is used while it is still being imported: it imports itself, "
           "or two files import each other.", r"partially initialized module '([\w.]+)'"),
    Advice("AttributeError", "The module {0} has no {1}. Check the spelling and the capitals.",
           r"module '([\w.]+)'.* has no attribute '(\w+)'"),
    Advice("AttributeError", "The value before .{1} is of the type {0}, which has nothing of that name.",
           rf"^'({_BUILT_IN})' object has no attribute '(\w+)'"),
    Advice("AttributeError", "{1} starts with two underscores, so only the methods of {0} can use it by that name.",
           r"^'(\w+)' object has no attribute '(__\w*[^\W_])'"),
    Advice("AttributeError", "This {0} has nothing called {1} when this line runs. Check the spelling, and where it "
           "gets its value.", r"^'(\w+)' object has no attribute '(\w+)'"),
    Advice("AttributeError", "This is a property with no setter, so it can only be read.", "has no setter"),
    Advice("IndexError", "An item was taken from something that is empty.", "from (?:an )?empty"),
    Advice("IndexError", "There is no item at that position. Positions go from 0 to len(...) - 1.", "out of range"),
    Advice("KeyError", "There is no such key. in tells whether there is.", line=r"\w\["),
    Advice("ZeroDivisionError", "A number was divided by zero: the value after /, // or % was 0.", line="[/%]"),
    Advice("RecursionError", "The calls went deeper than Python allows. Either a function keeps calling itself and "
           "never reaches a case in which it stops, or this input needs a loop instead."),
    Advice("ModuleNotFoundError", "Python cannot find this module. When your work is graded it has the standard "
           "library, the files that you hand in, and any library that the assignment names."),
    Advice("ImportError", "The module has no such name. Check the spelling and the capitals.", "cannot import name"),
    Advice("EOFError", "The program read input when there was none left.", "when reading a line"),
    Advice("FileNotFoundError", "There is no file or folder of that name beside the program.", "No such file"),
    Advice("RuntimeError", "A collection was changed while a loop went through it. Loop over a copy, as in "
           "list(items).", "during iteration"),
    Advice("StopIteration", "next() was called when no items were left.", line=r"\bnext\("),
    Advice("OverflowError", "A number grew too large for a float.", "too large|range error|out of range"),
    Advice("AssertionError", "The condition of this assert was false.", line=r"^\s*assert\b"),
)
# fmt: on
_TEXTS_AND_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")


def explain_build_error(code: str, message: str, source_line: str) -> str:
    if code not in _SYNTAX:
        return explain_crash(code, message, source_line)
    misread = any(words in message for words in ("invalid character", "non-printable", "unterminated"))
    pasted = pasted_characters(source_line, "#") if misread else ""
    return pasted or advise(_BUILD, code, message, _code_of(source_line))


def explain_crash(exception: str, message: str, source_line: str) -> str:
    if re.search(r"(?:^|:)\s*raise\b", _code_of(source_line)):
        return ""  # The student chose the exception and its words, so neither means what Python's would.
    if exception in _SYNTAX:  # Met in what `eval` was given, so it is not about the line.
        return "The text that eval was given is not a Python expression." if "eval(" in source_line else ""
    return advise((*_OF_THE_GRADER, *_CRASH), exception, message, _code_of(source_line))


def _code_of(line: str) -> str:
    return _TEXTS_AND_COMMENT.sub(lambda found: "" if found[0][0] == "#" else '""', line)
