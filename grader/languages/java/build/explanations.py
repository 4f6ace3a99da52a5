"""What javac's and the JVM's commonest messages mean, for a beginner.

A row says only what is true of every case that it matches. A remedy needs a pattern that shows that it fits.
"""

from grader.source.error_advice import Advice, advise, pasted_characters

_UNKNOWN = "cant.resolve cant.resolve.location cant.resolve.args cant.resolve.location.args"
_EXPECTED = "expected expected2 expected3 expected4 dot.class.expected"
_OUTSIDE = (
    "This line is outside any class. Count the braces above it: a }} too many ends the class early, "
    "and a missing {{ does the same."
)
_NO_NETWORK = "A program cannot use the network while it is graded. Keep what it needs in a file beside it."
_OWN_FOLDER = (
    "While it is graded, a program can use only the files in its own folder. Name the file without the folders of your "
    "computer, as in scores.txt."
)
_TOO_NEW = (
    "feature.not.supported.in.source feature.not.supported.in.source.plural preview.feature.disabled "
    "preview.feature.disabled.plural"
)
_TO_IMPORT = {
    "java.util": "Scanner|Random|List|ArrayList|LinkedList|Map|HashMap|TreeMap|Set|HashSet|TreeSet|Deque|ArrayDeque|"
    "Arrays|Collection|Collections|Comparator|Iterator|Objects|InputMismatchException",
    "java.io": "File|FileReader|FileWriter|BufferedReader|InputStreamReader|PrintWriter|IOException|"
    "FileNotFoundException",
    "java.text": "DecimalFormat|NumberFormat",
}
_PASTE_ERRORS = frozenset({"illegal.char", "unclosed.str.lit", "unclosed.char.lit", "illegal.line.end.in.char.lit"})

# fmt: off
_BUILD = (
    Advice(_EXPECTED, "Java's own words are all in small letters. Write {0} without the capital.",
           line=r"^\s*(Public|Private|Import|Static|If|Else|While|For|Return|"
                r"Class(?= \w+\s*(?:\{|extends|implements|$)))\b"),
    Advice(f"{_EXPECTED} int.number.too.large illegal.digit.in.octal.literal", "A number that starts with 0 is read as "
           "octal. Leave the 0 out.", line=r"^[^\"/]*[=(,]\s*0\d*[89]\d*\s*[,;)]"),
    Advice(f"{_EXPECTED} not.stmt", "An else takes no condition. Write else if (...), or leave the condition out.",
           line=r"\belse\s*\("),
    Advice(f"{_EXPECTED} {_UNKNOWN}", "Java spells this as two words: else if.", line=r"\b(?:elseif|elif)\b"),
    Advice(_EXPECTED, "A semicolon (;) is missing. Every statement ends with one.", r"^';' expected",
           r"^[^;{]*[\w)\]\"'+-]\s*(?://.*)?$"),
    Advice(_EXPECTED, "Java expected a statement to end within this line. Look there for a missing semicolon, "
           "operator, comma or bracket, or for a space inside a name.", r"^';' expected"),
    Advice(_EXPECTED, "A closing bracket is missing, or a + or a comma is missing between two values. Check that each "
           "opening bracket on this line has its partner.", r"^'[)\]]'"),
    Advice(_EXPECTED, "An opening round bracket is missing. The condition of an if or a while goes in brackets, and "
           "so do the arguments after a method's name or after new.", r"^'\('"),
    Advice(_EXPECTED, "An opening brace {{ is missing. The body of a class or a method starts with one.", r"^'\{'"),
    Advice(_EXPECTED, _OUTSIDE, r"class, (?:method, )?interface"),
    Advice("class.method.or.field.expected", _OUTSIDE),
    Advice("statement.not.expected", "This statement is outside any method. Move it into "
           "one, and check the braces above it."),
    Advice(_EXPECTED, "This statement is outside any method. Move it into one, and check the braces above it.",
           r"<identifier>", r"^[\s}]*(?:\w+(?:\.\w+)+\(|[\w.]+\s*(?:[-+*/]?=|\+\+|--))"),
    Advice(_EXPECTED, "Java expected a name here. A declaration needs both a type and a name, and the name cannot be "
           "one of Java's own words.", r"<identifier>"),
    Advice(_EXPECTED, "To pass or return a whole array, write its name alone, without [].", r"'\.class'",
           r"\b(?!int|double|char|long|boolean)[a-z]\w*\[\]\s*[,);]"),
    Advice(_EXPECTED, "A type is written where a value belongs. In a call, pass the value alone: add(x), not "
           "add(int x).", r"'\.class'", r"\w\((?:[^()]*,)?\s*(?:int|double|char|long|boolean)(?:\[\])? \w+\s*[,)]"),
    Advice(_EXPECTED, "A type is written where a value belongs.", r"'\.class'"),
    Advice(_EXPECTED, "Something is missing at this spot. Check the brackets, commas and semicolons on this line and "
           "the one before."),
    Advice("premature.eof", "The file ends too early: a closing brace }} is missing. Indent the code, and check that "
           "every {{ has its }}."),
    Advice("unclosed.str.lit", 'A text starts with " but does not end on the same line. Add the closing ". For a line '
           "break inside a text, write \\n."),
    Advice("unclosed.char.lit empty.char.lit illegal.line.end.in.char.lit", "Single quotes hold exactly one "
           "character, as in 'a'. Put text in double quotes, as in \"Hello\"."),
    Advice("unclosed.comment", "A comment starts with /* and never ends. Close it with */."),
    Advice("illegal.esc.char", "In a text, a backslash starts a code such as \\n. For a backslash itself, write two."),
    Advice("illegal.char", "In Java, a comment starts with //, not with #.", "'#'", r"^\s*#|\s# "),
    Advice("illegal.char", "Java allows this character only inside quotes or in a comment."),
    Advice("illegal.start.of.expr", "This method starts inside another one. Either the method above lacks its closing "
           "brace }}, or this one must move out of it.", line=r"^\s*(?:public|private|protected|static)\b[^=]*\("),
    Advice("illegal.start.of.expr", "This line is inside a method, where nothing can be {0}. Remove that word, or move "
           "the line out of the method.", line=r"^\s*(public|private|protected|static)\b"),
    Advice("illegal.start.of.expr illegal.start.of.type", "The = comes second in a comparison: write {0}=.",
           line=r"\b(?:if|while|for)\b[^\"]*[^=]=([<>])"),
    Advice("illegal.start.of.expr", "A value is missing or a symbol is out of place. Look for an operator with "
           "nothing after it, or a spare comma or bracket."),
    Advice("illegal.start.of.type", "This {0} is outside any method. Move it into one, and check the braces above it.",
           line=r"^[\s}]*(if|else|while|for|do|switch|try|return)\b"),
    Advice("not.stmt", "This compares two values but does nothing with the answer. Storing a value needs a single =.",
           line=r"(?:^|;)\s*[\w.\[\]]+\s*==[^;]*;"),
    Advice("not.stmt", "A name alone does nothing. To call a method, put brackets after it, as in {0}().",
           line=r"^\s*(?!(?:int|double|char|long|boolean)\b)([a-z][\w.]*);"),
    Advice("not.stmt", "Part of this line is not a whole statement, such as a declaration, an assignment or a call."),
    Advice("else.without.if", "This else belongs to no if. Look for a semicolon straight after the if's condition, "
           "or for braces that are missing around the if's statements."),
    Advice("invalid.meth.decl.ret.type.req", "A method needs a return type, such as void or int, before its name. "
           "If this is a constructor, its name must be exactly the name of the class."),
    Advice("missing.meth.body.or.decl.abstract", "This method has no body. Remove the semicolon after its brackets, "
           "and put its statements between {{ and }}. Only an abstract method goes without."),
    *(Advice(_UNKNOWN, f"Java does not know {{0}} until you import it. Add import {package}.{{0}}; at the top of "
             "the file.",
             rf"symbol:\s+(?:class|variable) ({names})\n") for package, names in _TO_IMPORT.items()),
    Advice(_UNKNOWN, "Java finds no method called {0}. To make an object, put new before the name of its class.",
           r"symbol:\s+method ([A-Z]\w*)\(", r"=\s*[A-Z]\w*\("),
    Advice(_UNKNOWN, "A text's length is a method: write length().", r"variable length\n.* java\.lang\.String$"),
    Advice(_UNKNOWN, "An array's length takes no brackets: write length.", r"method (?:length|size)\(\)\n.*\[\]$"),
    Advice(_UNKNOWN, "Java's type for text is String, with a capital S.", r"symbol:\s+class string\b"),
    Advice(_UNKNOWN, "Java knows no class called {0}. Check its spelling and capitals, that it is imported, and that "
           "its file was handed in.", r"symbol:\s+class (\S+)"),
    Advice(_UNKNOWN, "Java finds no method {0} here. Check its spelling and capitals, and that you call it on the "
           "right object.", r"symbol:\s+method ([^\n]+)"),
    Advice(_UNKNOWN, "Java finds no variable called {0} here. Check its spelling and capitals, and that it is "
           "declared before this line: a variable exists only inside the braces where it is declared. If it is a "
           "method, add ().", r"symbol:\s+variable (\S+)"),
    Advice(_UNKNOWN, "Java does not know this name. Check its spelling and capitals, and that it is declared."),
    Advice("doesnt.exist", "System starts with a capital S.", r"package system\b"),
    Advice("doesnt.exist", "Java cannot find this package. Check its spelling. Only the standard library, the "
           "assignment's libraries and your own files are there when your work is graded.", line=r"^\s*import\b"),
    Advice("doesnt.exist", "Java knows nothing called {0} here. Check its spelling and capitals, and that it is "
           "declared or imported.", r"package (\S+)"),
    Advice("prob.found.req", "A condition must be true or false. To compare two values write ==; a single = stores "
           "a value.", r"converted to boolean", r"\b(?:if|while)\s*\([^()\"]*[^=!<>()]=[^=]"),
    Advice("prob.found.req", "A value of type {0} does not fit in {1} without losing something. Use a wider type, or "
           "put ({1}) before the value, in brackets of its own, if that is what you mean.",
           r"lossy conversion from (\w+) to (\w+)"),
    Advice("prob.found.req", "No value can be returned here: the method is void, or it is a constructor.",
           r"unexpected return value"),
    Advice("prob.found.req", "This is text, but a number is needed. Integer.parseInt(text) and "
           "Double.parseDouble(text) turn text into a number.", r"String cannot be converted to (?:int|double)\b"),
    Advice("prob.found.req", "This value has type {0}, but {1} is needed here. Change the value or the declared type "
           "so that they agree.", r"types: (?:java\.\w+\.)?(.+) cannot be converted to (?:java\.\w+\.)?(.+)"),
    Advice("prob.found.req", "The type of this value is not the one that is needed here. Make the two agree."),
    Advice("missing.ret.stmt", "This method can reach its end without returning a value. Make sure that every path, "
           "also the one where no if is true, ends with a return."),
    Advice("var.might.not.have.been.initialized", "This constructor ends without giving {0} a value, and a final field "
           "must get one.", r"variable (\S+)", r"^\s*}\s*$"),
    Advice("var.might.not.have.been.initialized var.not.initialized.in.default.constructor", "This variable may be "
           "used before it has a value. It needs one on every path, also where no if is true."),
    Advice("already.defined", "This name is declared twice. To change a variable, leave out the type: x = 2, not "
           "int x = 2. Otherwise rename or remove one of the two.", r"^variable"),
    Advice("already.defined", "This is declared twice. Rename or remove one of the two."),
    Advice("duplicate.class", "Two files declare this class. Remove the copy that you do not want."),
    Advice("non-static.cant.be.ref", "A class inside another needs an object of the outer one, and here there is none. "
           "If it does not use that object, put static before its declaration.", r"variable this\b",
           r"^(?!.*\bthis\b).*\bnew\b"),
    Advice("non-static.cant.be.ref", "Static code, such as main, has no object of its own, so it cannot use {0}.",
           r"variable (this|super)\b"),
    Advice("non-static.cant.be.ref", "This belongs to an object, but is used where there is none. Make an object with "
           "new and use it through that; or, if it needs no object, declare it static."),
    Advice("cant.apply.symbol cant.apply.symbols", "A constructor first calls its parent's, and {0} has none without "
           "parameters. Start this class's constructor with super(...), and pass what {0} needs.",
           r"(?s)constructor (?:found for )?(\w+).*no arguments",
           r"^(?!.*\b(?:new|super|this)\b)(?!\s*[A-Z_]+\s*[,;]?\s*$).*\{"),
    Advice("cant.apply.symbol cant.apply.symbols", "The values in the brackets do not match what the method or "
           "constructor takes. Check their number, order and types against its declaration."),
    Advice("unreachable.stmt", "This line can never run. Look just above it for a return, break, continue or throw, or "
           "for a loop that never ends."),
    Advice("unreported.exception.need.to.catch.or.throw", "This line can throw an exception that Java makes you "
           "handle. Put it in a try with a catch, or add throws to the method's heading."),
    Advice("class.public.should.be.in.file", "A public class must be in a file of exactly the same name. Rename the "
           "file or the class."),
    Advice("operator.cant.be.applied.1", "Comparisons cannot be chained. Write a range as 1 <= x && x <= 10.",
           r"(?s)operator '[<>]=?'.*first type:\s+boolean"),
    Advice("operator.cant.be.applied.1", "Texts are put in order with compareTo, not with < or >.",
           r"(?s)operator '[<>]=?'.*first type:\s+java\.lang\.String\s+second type:\s+java\.lang\.String"),
    Advice("operator.cant.be.applied operator.cant.be.applied.1 incomparable.types", "This operator does not work on "
           "these types. Check the type of each value beside it."),
    Advice("cant.deref", "The method before the dot is void, so it gives no value to use.", r"^void"),
    Advice("cant.deref", "A plain {0} has no methods, so no dot can follow it. Compare such values with ==.", r"^(\w+)",
           r"\.equals\("),
    Advice("cant.deref", "A plain {0} has no methods or fields, so no dot can follow it.", r"^(\w+)"),
    Advice("array.req.but.found", "Square brackets work only on arrays. Use charAt(i) on text.",
           r"but java\.lang\.String f"),
    Advice("array.req.but.found", "Square brackets work only on arrays. Use get(i) and set(i, value) on a list.",
           r"List\b"),
    Advice("array.req.but.found", "Square brackets work only on arrays, and this value is not one."),
    Advice("cant.assign.val.to.final.var cant.assign.val.to.var", "This variable is final, so its value cannot "
           "change once it is set."),
    Advice("report.access not.def.public.cant.access", "This is not visible from here, for it is private or in "
           "another package. See what that class offers that is public."),
    Advice("does.not.override.abstract", "This class lacks a method that its interface or parent requires. Add the "
           "one named in the message, with exactly that name and those parameter types."),
    Advice("method.does.not.override.superclass", "@Override says that this replaces an inherited method, but none "
           "matches. Check the spelling and the parameter types."),
    Advice("override.weaker.access", "A method from an interface or a parent cannot be made less visible. Put {0} "
           "before it.", r"was (public|protected)"),
    Advice("abstract.cant.be.instantiated", "An interface or an abstract class cannot follow new. Name a class that "
           "implements it, as in new ArrayList<>() for a List."),
    Advice("break.outside.switch.loop cont.outside.loop", "This works only inside a loop. Check the braces, or use "
           "return to leave the method."),
    Advice("illegal.initializer.for.type", "A list of values in braces makes an array. Add [] to the type."),
    Advice("type.found.req", "A plain type such as int cannot go between < and >. Use Integer, Double, Character or "
           "Boolean.", line=r"[<,]\s*(?:int|double|char|long|float|boolean)\s*[>,]"),
    Advice("unexpected.type", "To compare two values write ==; a single = stores a value.", r"required: variable",
           r"\b(?:if|while)\s*\([^;{]*[^=!<>]=[^=][^;{]*\)\s*\{?\s*$"),
    Advice("unexpected.type", "Only a variable can be given a new value, and this is not one.", r"required: variable"),
    Advice("void.not.allowed.here", "This method is void, so it gives no value to use. Call it on a "
           "line of its own, or make it return a value."),
    Advice("int.number.too.large", "This number is too large for an int. Use a long, and end the number with L.",
           line=r"(?<![\w.])[1-9]\d{9,17}(?![\w.])"),
    Advice(_TOO_NEW, "The assignment's Java needs every method and field to be inside a class. If there is a class "
           "above, a }} too many has ended it early.", r"(?:unnamed|implicitly declared) classes"),
    Advice(_TOO_NEW, "This needs a newer Java than the assignment allows. Write it in the older way."),
)

_CRASH = (
    Advice("UnsupportedOperationException", "This method is still a placeholder, or refuses on purpose.",
           line=r"\bthrow new UnsupportedOperationException"),
    Advice("", "A program cannot start another program while it is graded. Do that work in Java itself.",
           r"Cannot run program"),
    Advice("SocketException UnknownHostException ConnectException BindException UnresolvedAddressException",
           _NO_NETWORK),
    Advice("RuntimeException UncheckedIOException", _NO_NETWORK, r"java\.net\.(?:Socket|UnknownHost|Connect)Exception"),
    Advice("AccessDeniedException", _OWN_FOLDER),
    Advice("", _OWN_FOLDER, r"Read-only file system|\(Permission denied\)"),
    Advice("", "", line=r"\bthrow new\b"),  # Only its author knows why.
    Advice("NullPointerException", "{0} is null here: it holds no object. Find where it should have been given one, or "
           "test for null before you use it.", r'because "(?:this\.)?([^"<]+)" is null'),
    Advice("NullPointerException", "{0} returned null, and this line uses that as an object.",
           r'because the return value of "(?:[\w.$]+\.)?(\w+)\('),
    Advice("NullPointerException", "Something on this line is null: it holds no object. Check that each variable "
           "was given one, and that no method returned null."),
    Advice("ArrayIndexOutOfBoundsException", "The program was started with {0} command-line arguments, and this line "
           "needs more.", r"Index \d+ out of bounds for length (\d+)", r"^[^\[]*\bargs\[\d\][^\[]*$"),
    Advice("ArrayIndexOutOfBoundsException IndexOutOfBoundsException", "Position {0} was asked for, but there is "
           "nothing in it yet.", r"Index (-?\d+) out of bounds for length 0\b"),
    Advice("ArrayIndexOutOfBoundsException", "Position {0} was asked for, in an array of length {1}. Positions go "
           "from 0 to length - 1.", r"Index (-?\d+) out of bounds for length (\d+)"),
    Advice("StringIndexOutOfBoundsException", "A position outside the text was asked for. Positions go from 0 to "
           "length() - 1, and an empty text has none."),
    Advice("IndexOutOfBoundsException ArrayIndexOutOfBoundsException", "A position outside the list or array was "
           "asked for. Positions go from 0 to one less than its size."),
    Advice("ArithmeticException", "A whole number was divided by zero. Check the value after / or % first.", "/ "
           "by zero"),
    Advice("ArithmeticException", "This division has no exact result. Tell divide how many digits to keep, and how to "
           "round.", "Non-terminating"),
    Advice("ArithmeticException", "The result is too large for its type.", "(?i)overflow"),
    Advice("InputMismatchException", "The Scanner was asked for one kind of value, but the input held another, such "
           "as a word for nextInt(). Check what is read, and in which order."),
    Advice("NoSuchElementException", "A Scanner was asked for a line when there was none left. Check how often the "
           "program reads. Closing any Scanner on System.in also ends the input for all of them.", "No line found"),
    Advice("NoSuchElementException", "The program asked for a next value when there was none left. With a Scanner, "
           "check how often it reads and that none was closed earlier. Otherwise test hasNext() first.",
           line=r"\.next\w*\("),
    Advice("NoSuchElementException EmptyStackException", "An item was taken from something empty. Test isEmpty() "
           "first, and decide what should happen then."),
    Advice("IllegalStateException IOException", "A Scanner or a stream was used after it was closed. Close it "
           "only when nothing needs it any more.", r"(?:Scanner|Stream) closed"),
    Advice("IllegalStateException", "A method was called at a moment when its object was not ready for it. Check the "
           "order of the calls."),
    Advice("NumberFormatException", "An empty text was turned into a number. If nextInt() or next() came before, "
           "nextLine() gives only the empty rest of that line.", r'string: ""|empty String', r"\bnextLine\("),
    Advice("NumberFormatException", "An empty text was turned into a number.", r'string: ""|empty String'),
    Advice("NumberFormatException", "This text has a space around its number. trim() removes it.",
           r'string: "(?:\s+-?\d+\s*|-?\d+\s+)"'),
    Advice("NumberFormatException", "This text is not a number of that kind: a whole number has no decimal point. "
           "Double.parseDouble reads one that has.", r'string: "-?\d*\.\d+"'),
    Advice("NumberFormatException", "This number is too large for its type.", r'string: "-?\d{10,}"'),
    Advice("NumberFormatException", "This text is not a number of that kind."),
    Advice("ClassCastException", "These objects are sorted, but their class does not say how. Make it implement "
           "Comparable, or pass a Comparator.", r"to class java\.lang\.Comparable"),
    Advice("ClassCastException", "An object was cast to a type that it does not have. Test with instanceof first."),
    Advice("ConcurrentModificationException", "A collection was changed while a loop went through it. Loop over a "
           "copy, or remove items with an Iterator's remove()."),
    Advice("UnsupportedOperationException", "This collection cannot be changed in that way. Those from List.of, "
           "Map.of, "
           "Arrays.asList and toList() are fixed: change a copy, such as new ArrayList<>(...).", r"^(?:remove)?$",
           r"\.(?:add|remove|put|set|clear|sort|shuffle|retain|replace)\w*\("),
    Advice("StackOverflowError", "A method keeps calling itself, directly or through others, until there is no room "
           "for another call. Check that the calls stop, and soon enough."),
    Advice("OutOfMemoryError", "The program ran out of memory. Look for a loop that keeps adding to a list or a "
           "text, or for a very large array."),
    Advice("NegativeArraySizeException", "An array was made with a size below zero. Check how the size is worked out."),
    Advice("ArrayStoreException", "An object was put in an array that was made for another type. Check the type "
           "after new."),
    Advice("IllegalFormatConversionException", "A placeholder does not match its value. Use %d for whole numbers, "
           "%f for decimals and %s for text."),
    Advice("MissingFormatArgumentException", "The format has more placeholders than values. Pass one value for each, "
           "separated by commas, not joined with +."),
    Advice("UnknownFormatConversionException FormatFlagsConversionMismatchException IllegalFormatPrecisionException",
           "The format has a % that is not a valid placeholder. For a percent sign write %%; for two decimals, %.2f."),
    Advice("IllegalArgumentException", "The range for a random number is empty. nextInt(n) needs n above 0, and "
           "nextInt(a, b) needs b above a.", r"bound must be"),
    Advice("IllegalArgumentException", "valueOf needs the exact name of one of the enum's values, capitals included.",
           r"No enum constant"),
    Advice("IllegalArgumentException", "A method refused the value that it was given. Check the values passed on "
           "this line against what it allows."),
    Advice("FileNotFoundException", "This is the name of a folder, not of a file.", r"Is a directory"),
    Advice("FileNotFoundException NoSuchFileException", _OWN_FOLDER, r"^(?:[A-Za-z]:[\\/]|/|\.\.[\\/])"),
    Advice("FileNotFoundException NoSuchFileException", "The file was not found. A backslash separates folders only on "
           "Windows, while / works everywhere.", r"^[\w. -]+\\\w"),
    Advice("FileNotFoundException NoSuchFileException", "The file or its folder was not found. Check the name, "
           "capitals included."),
    Advice("PatternSyntaxException", "split, matches and replaceAll take a pattern, in which characters such as + * "
           "( and . are special. Put two backslashes before such a character."),
    Advice("ExceptionInInitializerError", "Setting up a static field failed before the class could be used. Check "
           "the values of the static fields, and their order."),
    Advice("NoClassDefFoundError ClassNotFoundException", "A class that the program needs could not be loaded. Check "
           "that its file was handed in, and that its static fields can be set up."),
    Advice("HeadlessException", "The program opens a window, but it is graded without a screen. Read and print on "
           "the console instead."),
)
# fmt: on


def explain_build_error(code: str, message: str, source_line: str) -> str:
    kind = code.removeprefix("compiler.err.")
    # javac may stumble over what follows a pasted character before it reports the character itself.
    if kind in _PASTE_ERRORS or kind.startswith(("expected", "not.stmt", "illegal.start")):
        pasted = pasted_characters(source_line.partition("/*")[0], "//")
        if pasted:
            return pasted
    return advise(_BUILD, kind, message, source_line)


def explain_crash(exception: str, message: str, source_line: str) -> str:
    return advise(_CRASH, exception, message, source_line)
