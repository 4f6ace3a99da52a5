"""What Python's commonest messages mean, for a beginner."""

from grader.source.advice import Advice, advise, pasted_characters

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
    Advice("", "In an f-string, each {{ needs its }}, with a value between them. For a brace itself, write two.",
           "f-string"),
    Advice("", "The {0} on this line is never closed. Add its partner.", r"'(.)' was never closed"),
    Advice("", "This {0} closes nothing. Remove it, or add the opening bracket that is missing.", r"unmatched '(.)'"),
    Advice("", "A bracket is closed by one of another kind. Check that ( ends with ), [ with ] and {{ with }}.",
           "does not match opening"),
    Advice("", "print is a function, so it needs brackets: print(\"Hello\").", "Missing parentheses in call to 'print"),
    Advice("", "Python spells else if as one word: elif.", line=r"^\s*(?:else\s+if|elseif|elsif)\b"),
    Advice("", "else takes no condition. Use elif for another test, or write else: alone.", line=r"^\s*else\s+[^:\s]"),
    Advice("", "Python's own words are in small letters. Write {0} without the capital.",
           line=r"^\s*(If|Else|Elif|While|For|Def|Class|Return|Import)\b"),
    Advice("", "Python does not put braces around blocks. End this line with a colon, and indent the lines under it.",
           line=r"^\s*(?:if|elif|else|while|for|def|class)\b[^#]*\{\s*$"),
    Advice("", "A colon (:) is missing. A line that starts with if, elif, else, while, for, def or class ends with "
           "one.", "expected ':'"),
    Advice("", "A def needs round brackets after its name, even with nothing in them: def play(self):",
           r"expected '\('"),
    Advice("", "A single = stores a value in the name on its left. To compare two values write ==.",
           r"Maybe you meant '=='|perhaps you meant \"==\""),
    Advice("", "The left side of = must be a name that can hold a value, with no spaces or dashes in it.",
           "cannot assign to|illegal expression for augmented"),
    Advice("", "Two values stand side by side. Put a comma or an operator such as + between them, and check the "
           "quotes and brackets.", "forgot a comma"),
    Advice("", "return works only inside a function. Check this line's indentation.", "'return' outside function"),
    Advice("", "This works only inside a loop. Check this line's indentation, or use return to leave a function.",
           "outside loop|not properly in loop"),
    Advice("", "A name cannot start with a digit, and multiplying needs a *, as in 2 * x.", r"invalid \w+ literal"),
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
    Advice("", "Put the global line first in its function, before the name is used.", "global declaration|and global"),
    Advice("", "This needs a newer Python than the assignment allows. Write it in the older way.",
           "only supported in Python"),
    Advice("", "Python writes and, or and not as words, instead of &&, || and !.", line=r"&&|\|\||[\s(]![\w(]"),
    Advice("", "Python has no ++ or --. Write x += 1 or x -= 1.", line=r"\w(?:\+\+|--)\s*;?\s*$"),
    Advice("", "The = comes second: write >= or <=.", line=r"\s=[<>]"),
    Advice("", "A comment starts with # in Python.", line=r"^\s*(?://|/\*)"),
    Advice("", "This {0} has nothing to belong to. Indent it exactly as far as its if or try, with no less indented "
           "line between them.", line=r"^\s*(else|elif|except|finally)\b.*:\s*$"),
    Advice("", "{0} is one of Python's own words, so it cannot be a name. Choose another.",
           line=r"^\s*(class|def|from|in|is|pass|lambda|global|try|for|if)\s*=[^=]"),
    Advice("", "Python cannot read this line. Look for a missing colon, quote, bracket, comma or operator, here or at "
           "the end of the line before."),
)

_CRASH = (
    Advice("NameError", "{0} is not known until you import it. Add import {0} at the top of the file.",
           r"name '(random|math|time|sys|os|logging|string|secrets)' is not"),
    Advice("NameError", "Python writes these as True, False and None, with a capital.", r"name '(?:true|false|null)'"),
    Advice("NameError", "self exists only inside a method that has it as its first parameter: def play(self):",
           r"name 'self'"),
    Advice("NameError", "Python knows nothing called {0} here. Check its spelling and capitals, and that it gets a "
           "value before this line. A member of the object needs self. before it, and text needs quotes.",
           r"name '(\w+)'"),
    Advice("UnboundLocalError NameError", "This variable is read before it has a value in this function. Give it one "
           "first, on every path. If it belongs to the object, write self. before it."),
    Advice("TypeError", "Text and a number cannot be compared. input() always gives text, so turn it into a number "
           "with int(...) first.", r"not supported between instances of (?:'str' and '(?:int|float)|'\w+' and 'str')"),
    Advice("TypeError AttributeError", "A value on this line is None. Either it was never set, or it comes from a "
           "function that returns nothing: printing is not returning, and sort() and shuffle() give None.", "NoneType"),
    Advice("TypeError", "Text and a number cannot be combined like this. Use str(number) or an f-string to make "
           "text, or int(text) to make a number.",
           r"can only concatenate str|unsupported operand.*'str'|can't multiply sequence"),
    Advice("TypeError", "These two values cannot be put in order. Compare one of their fields, or give the class a "
           "__lt__ method.", "not supported between"),
    Advice("TypeError", "This operator does not work on these two kinds of value. Check what each side holds, and "
           "that each call has its ().", "unsupported operand|can only concatenate"),
    Advice("TypeError", "The method was called on the class, not on an object. Make an object first, as in "
           "game = Game(), and call the method on that.", r"missing 1 required positional argument: 'self'"),
    Advice("TypeError", "The call passes too few values. Compare it with the def line.", r"missing \d+ required"),
    Advice("TypeError", "The class has no constructor. Check that it is spelt __init__, with two underscores on each "
           "side, and is indented inside the class.", r"^[A-Z]\w*\(\) takes no arguments"),
    Advice("TypeError", "The call passes more values than the def takes. A method gets its object as an extra first "
           "value, so check that its def starts with self.", r"takes .*positional arguments? but"),
    Advice("TypeError", "The call names a parameter that the def does not have, or gives one twice. Compare the two.",
           "unexpected keyword argument|multiple values for"),
    Advice("TypeError", "Brackets follow something that is not a function. Check for a variable with the same name "
           "as a function, or a missing operator before the bracket.", "not callable"),
    Advice("TypeError", "Square brackets follow something that has no items. To call a function use round brackets.",
           "not subscriptable"),
    Advice("TypeError", "This value has no items to go through. To repeat n times, write for i in range(n). For a "
           "method's result, add ().", "not iterable|non-iterable|has no len"),
    Advice("TypeError", "A whole number is needed here. Use int(...) on text, and // rather than / to divide.",
           "indices must be|cannot be interpreted as an integer"),
    Advice("TypeError", "Texts and tuples cannot be changed. Build a new one instead.", "not support item assignment"),
    Advice("TypeError", "This value cannot go in a set or be a dictionary's key. Use a tuple for a list; a class with "
           "__eq__ needs __hash__ too.", "unhashable"),
    Advice("TypeError", "This class lacks a method that its parent requires. Add those named in the message, spelt "
           "exactly so.", "abstract class"),
    Advice("TypeError", "__str__ must return its text, not print it or return a number.", "returned non-string"),
    Advice("TypeError", "A value on this line is not of the kind that is needed. Check what each one holds."),
    Advice("ValueError", "This text is not a number of that kind. Check what is read and in which order; int() takes "
           "no decimal point, letters or empty text.", "invalid literal for int|could not convert string"),
    Advice("ValueError", "The number of names left of the = differs from the number of values. Make them agree.",
           "values to unpack"),
    Advice("ValueError", "The value is not in the list. Test with in first.", "not in list"),
    Advice("ValueError", "The range for a random number is empty. The lower end comes first.", "empty range"),
    Advice("ValueError", "A function refused the value that it was given. Check the values on this line."),
    Advice("AttributeError", "The module {0} has no {1}. Check the spelling, and that none of your own files is "
           "called {0}.py.", r"module '([\w.]+)'.* has no attribute '(\w+)'"),
    Advice("AttributeError", "This {0} has nothing called {1}. Check the spelling. In a class of your own, set "
           "self.{1} in __init__ or define the method inside the class.",
           r"'(\w+)'(?: object)? has no attribute '(\w+)'"),
    Advice("AttributeError", "This attribute cannot be read or set here. Check its spelling, and whether it is a "
           "property with no setter."),
    Advice("IndexError", "An item was taken from an empty list. Test that it has items first.", "empty"),
    Advice("IndexError", "A position outside the list or text was asked for. Positions go from 0 to len(...) - 1."),
    Advice("KeyError", "The dictionary or set has no such key. Check its spelling and type, or test with in first."),
    Advice("ZeroDivisionError", "A number was divided by zero. Check the value after /, // or % first."),
    Advice("RecursionError", "A function keeps calling itself, directly or through others. Make sure that there is a "
           "case in which it stops, and that each call gets nearer to it."),
    Advice("ModuleNotFoundError", "Python cannot find this module. Check its spelling. Only the standard library and "
           "the files that you hand in are sure to be there when your work is graded."),
    Advice("ImportError", "Two files import each other, so one is used before it is ready. Remove one of the "
           "imports, or move what they share into a third file.", "circular import"),
    Advice("ImportError", "The module has no such name, or cannot be reached in this way. Check the spelling."),
    Advice("EOFError", "The program read input when there was none left. Check how often it calls input()."),
    Advice("FileNotFoundError", "The file was not found. Check its name, and use no folder that exists only on your "
           "own computer."),
    Advice("RuntimeError", "A collection was changed while a loop went through it. Loop over a copy, as in "
           "list(items).", "during iteration"),
    Advice("StopIteration", "next() was called when no items were left. Use a for loop, or give next a default."),
    Advice("NotImplementedError", "This is still a placeholder. Replace the raise with your own code."),
    Advice("OverflowError", "A number grew too large. Look for a loop or a power that goes too far."),
    Advice("MemoryError", "The program ran out of memory. Look for a loop that keeps adding to a list or a text."),
    Advice("AssertionError", "An assert in the program found its condition false. Check the values that it tests."),
)
# fmt: on


def explain_build_error(code: str, message: str, source_line: str) -> str:
    if code not in _SYNTAX:
        return explain_crash(code, message, source_line)
    misread = any(words in message for words in ("invalid character", "non-printable", "unterminated"))
    pasted = pasted_characters(source_line, "#") if misread else ""
    return pasted or advise(_BUILD, code, message, source_line)


def explain_crash(exception: str, message: str, source_line: str) -> str:
    if exception in _SYNTAX:  # Met while importing.
        return explain_build_error(exception, message, source_line)
    return advise(_CRASH, exception, message, source_line)
