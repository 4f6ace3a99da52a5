"""What javac's and the JVM's commonest messages mean, for a beginner."""

from grader.source.advice import Advice, advise, pasted_characters

_UNKNOWN = "cant.resolve cant.resolve.location cant.resolve.args cant.resolve.location.args"
_EXPECTED = "expected expected2 expected3 expected4 dot.class.expected"
_OUTSIDE = (
    "This line is outside any class. Count the braces above it: a }} too many ends the class early, "
    "and a missing {{ does the same."
)
_PASTE_ERRORS = frozenset({"illegal.char", "unclosed.str.lit", "unclosed.char.lit", "illegal.line.end.in.char.lit"})

# fmt: off
_BUILD = (
    Advice(_EXPECTED, "Java's own words are all in small letters. Write {0} without the capital.",
           line=r"^\s*(Public|Private|Class|Import|Static|If|Else|While|For|Return)\b"),
    Advice(f"{_EXPECTED} {_UNKNOWN}", "Java spells this as two words: else if.", line=r"\b(?:elseif|elif)\b"),
    Advice(_EXPECTED, "A semicolon (;) is missing. Every statement ends with one. If this line has its own, look for "
           "a missing +, comma or bracket in it.", r"^';' expected"),
    Advice(_EXPECTED, "A closing bracket is missing, or a + or a comma is missing between two values. Check that each "
           "opening bracket on this line has its partner.", r"^'[)\]]'"),
    Advice(_EXPECTED, "An opening round bracket is missing. The condition of an if or a while goes in brackets, and "
           "so do the arguments after a method's name or after new.", r"^'\('"),
    Advice(_EXPECTED, "An opening brace {{ is missing. The body of a class or a method starts with one.", r"^'\{'"),
    Advice(_EXPECTED, _OUTSIDE, r"class, (?:method, )?interface"),
    Advice("class.method.or.field.expected", _OUTSIDE),
    Advice("statement.not.expected", "This statement is outside any method. Move it into "
           "one, and check the braces above it."),
    Advice(_EXPECTED, "Java expected a name here. Either a parameter lacks its type or its name, or this statement "
           "is outside any method: check the braces above it.", r"<identifier>"),
    Advice(_EXPECTED, "A type is written where a value belongs. In a call, pass the value alone: add(x), not "
           "add(int x).", r"'\.class'"),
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
    Advice("illegal.char", "Java does not allow this character here. Delete it. A comment starts with //."),
    Advice("illegal.start.of.expr", "This looks like a method or a field declared "
           "inside another method. The method above probably lacks its closing brace }}.",
           line=r"^\s*(?:public|private|protected|static)\b"),
    Advice("illegal.start.of.expr", "A value is missing or a symbol is out of place. Look for an operator with "
           "nothing after it, a spare comma or bracket, or => written for >=."),
    Advice("illegal.start.of.type", "This line is probably outside any method. Check the braces above it: "
           "statements such as if, while and return belong inside a method."),
    Advice("not.stmt", "This works out a value but does nothing with it. A call needs its brackets, as in play(), "
           "and storing a value needs a single =."),
    Advice("else.without.if", "This else belongs to no if. Look for a semicolon straight after the if's condition, "
           "or for braces that are missing around the if's statements."),
    Advice("invalid.meth.decl.ret.type.req", "A method needs a return type, such as void or int, before its name. "
           "If this is a constructor, its name must be exactly the name of the class."),
    Advice("missing.meth.body.or.decl.abstract", "This method has no body. Remove the semicolon after its brackets, "
           "and put its statements between {{ and }}."),
    Advice(_UNKNOWN, "Java does not know {0} until you import it. Add import java.util.{0}; at the top of the file.",
           r"symbol:\s+\w+ (Scanner|Random|List|ArrayList|LinkedList|Map|HashMap|TreeMap|Set|HashSet|Deque|"
           r"ArrayDeque|Arrays|Collection|Collections|Objects)\b"),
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
    Advice("doesnt.exist", "Java cannot find this package. Check its spelling. Only the standard library and the "
           "files that you hand in are there when your work is graded."),
    Advice("prob.found.req", "A condition must be true or false. To compare two values write ==; a single = stores "
           "a value.", r"converted to boolean", r"\b(?:if|while)\b.*[^=!<>]=[^=]"),
    Advice("prob.found.req", "A value of type {0} does not fit in {1} without losing something. Use a wider type, or "
           "put ({1}) before the value, in brackets of its own, if that is what you mean.",
           r"lossy conversion from (\w+) to (\w+)"),
    Advice("prob.found.req", "This method is void, so it cannot return a value. Give it a return type, or remove "
           "the value.", r"unexpected return value"),
    Advice("prob.found.req", "This is text, but a number is needed. Integer.parseInt(text) and "
           "Double.parseDouble(text) turn text into a number.", r"String cannot be converted to (?:int|double)\b"),
    Advice("prob.found.req", "This value has type {0}, but {1} is needed here. Change the value or the declared type "
           "so that they agree.", r"types: (?:java\.\w+\.)?(.+) cannot be converted to (?:java\.\w+\.)?(.+)"),
    Advice("prob.found.req", "The type of this value is not the one that is needed here. Make the two agree."),
    Advice("missing.ret.stmt", "This method can reach its end without returning a value. Make sure that every path, "
           "also the one where no if is true, ends with a return."),
    Advice("var.might.not.have.been.initialized var.not.initialized.in.default.constructor", "This variable may be "
           "used before it has a value. Give it one where you declare it."),
    Advice("already.defined", "This name is declared twice. To change a variable, leave out the type: x = 2, not "
           "int x = 2. Otherwise rename or remove one of the two."),
    Advice("duplicate.class", "Two files declare this class. Remove the copy that you do not want."),
    Advice("non-static.cant.be.ref", "This belongs to an object, but is used where there is none, such as in main. "
           "Make an object with new, and use it through that object."),
    Advice("cant.apply.symbol cant.apply.symbols", "The values in the brackets do not match what the method or "
           "constructor takes. Check their number, order and types against its declaration."),
    Advice("unreachable.stmt", "This line can never run. It comes after a return, a break or a loop that never ends. "
           "Move it or remove it."),
    Advice("unreported.exception.need.to.catch.or.throw", "This call can throw an exception that Java makes you "
           "handle. Put it in a try with a catch, or add throws to the method's heading."),
    Advice("class.public.should.be.in.file", "A public class must be in a file of exactly the same name. Rename the "
           "file or the class."),
    Advice("operator.cant.be.applied operator.cant.be.applied.1 incomparable.types", "This operator does not work on "
           "these types. Compare texts with equals, and write a range as 1 <= x && x <= 10."),
    Advice("cant.deref", "A plain value such as an int has no methods or fields, so no dot can follow it. Compare "
           "numbers with ==."),
    Advice("array.req.but.found", "Square brackets work only on arrays. Use get(i) on a list, and charAt(i) on text."),
    Advice("cant.assign.val.to.final.var cant.assign.val.to.var", "This variable is final, so its value cannot "
           "change. Use another variable, or remove final if it is meant to change."),
    Advice("report.access not.def.public.cant.access", "This is not visible from here, for it is private or in "
           "another package. Use a public method of that class instead."),
    Advice("does.not.override.abstract", "This class lacks a method that its interface or parent requires. Add the "
           "one named in the message, with exactly that name and those parameter types."),
    Advice("method.does.not.override.superclass", "@Override says that this replaces an inherited method, but none "
           "matches. Check the spelling and the parameter types."),
    Advice("override.weaker.access", "A method from an interface or a parent cannot be made less visible. Put public "
           "before it."),
    Advice("abstract.cant.be.instantiated", "An interface or an abstract class cannot follow new. Name a class that "
           "implements it, as in new ArrayList<>() for a List."),
    Advice("break.outside.switch.loop cont.outside.loop", "This works only inside a loop. Check the braces, or use "
           "return to leave the method."),
    Advice("illegal.initializer.for.type", "A list of values in braces makes an array. Add [] to the type."),
    Advice("type.found.req", "A plain type such as int cannot go between < and >. Use Integer, Double or Boolean."),
    Advice("unexpected.type", "The left side of = must be a variable. To compare two values write ==."),
    Advice("void.not.allowed.here", "This method is void, so it gives no value to use. Call it on a "
           "line of its own, or make it return a value."),
    Advice("int.number.too.large", "This number is too large for an int. Use a long, and end the number with L."),
    Advice("feature.not.supported.in.source feature.not.supported.in.source.plural preview.feature.disabled "
           "preview.feature.disabled.plural", "This needs a newer Java than the assignment allows. Write it in the "
           "older way. If it is a method outside any class, check the braces above it."),
)

_CRASH = (
    Advice("NullPointerException", "{0} is null here: it holds no object yet. Give it one, for instance with new, "
           "before you use it.", r'because "(?:this\.)?([^"<]+)" is null'),
    Advice("NullPointerException", "Something on this line is null: it holds no object. Check that each variable "
           "was given one, and that no method returned null."),
    Advice("ArrayIndexOutOfBoundsException IndexOutOfBoundsException", "Position {0} was asked for, but there is "
           "nothing in it yet. Check that it is not empty first.", r"Index (-?\d+) out of bounds for length 0\b"),
    Advice("ArrayIndexOutOfBoundsException", "Position {0} was asked for, in an array of length {1}. Positions go "
           "from 0 to length - 1, so a loop needs < rather than <=.", r"Index (-?\d+) out of bounds for length (\d+)"),
    Advice("StringIndexOutOfBoundsException", "A position outside the text was asked for. Positions go from 0 to "
           "length() - 1, and an empty text has none."),
    Advice("IndexOutOfBoundsException ArrayIndexOutOfBoundsException", "A position outside the list or array was "
           "asked for. Positions go from 0 to one less than its size."),
    Advice("ArithmeticException", "A whole number was divided by zero. Check the value after / or % first.", "zero"),
    Advice("ArithmeticException", "This sum has no exact result that fits. Use a larger type, or say how to round."),
    Advice("InputMismatchException", "The Scanner was asked for one kind of value, but the input held another, such "
           "as a word for nextInt(). Check what is read, and in which order."),
    Advice("NoSuchElementException", "The program read input when there was none left. Check how often it reads. "
           "Closing any Scanner on System.in also ends the input for all of them.", "No line found"),
    Advice("NoSuchElementException", "The program asked for a next value when there was none left. With a Scanner, "
           "check how often it reads and that none was closed earlier. Otherwise test hasNext() first.",
           line=r"\.next\w*\("),
    Advice("NoSuchElementException EmptyStackException", "An item was taken from something empty. Test isEmpty() "
           "first, and decide what should happen then."),
    Advice("IllegalStateException IOException", "The input was used after it was closed. Close it only once, at the "
           "very end of the program.", r"(?:Scanner|Stream) closed"),
    Advice("IllegalStateException", "A method was called at a moment when its object was not ready for it. Check the "
           "order of the calls."),
    Advice("NumberFormatException", "An empty text was turned into a number. After nextInt(), the next nextLine() "
           "gives only the empty rest of that line, so read it and throw it away first.", r'string: ""|empty String'),
    Advice("NumberFormatException", "This text is not a number of that kind. Look for spaces (trim() removes them), "
           "letters, or a decimal point in a whole number."),
    Advice("ClassCastException", "These objects are sorted, but their class does not say how. Make it implement "
           "Comparable, or pass a Comparator.", r"to class java\.lang\.Comparable"),
    Advice("ClassCastException", "An object was cast to a type that it does not have. Test with instanceof first."),
    Advice("ConcurrentModificationException", "A collection was changed while a loop went through it. Loop over a "
           "copy, or remove items with an Iterator's remove()."),
    Advice("UnsupportedOperationException", "Either this method is still a placeholder, or a list that cannot change "
           "was changed. Lists from List.of and Arrays.asList are fixed: copy them with new ArrayList<>(...)."),
    Advice("StackOverflowError", "A method keeps calling itself, directly or through others. Make sure that there is "
           "a case in which it stops, and that each call gets nearer to it."),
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
    Advice("FileNotFoundException NoSuchFileException", "The file was not found. Check its name, and use no folder "
           "that exists only on your own computer."),
    Advice("PatternSyntaxException", "split, matches and replaceAll take a pattern, in which characters such as + * "
           "( and . are special. Put two backslashes before such a character."),
    Advice("ExceptionInInitializerError", "Setting up a static field failed before the class could be used. Check "
           "the values of the static fields, and their order."),
    Advice("NoClassDefFoundError ClassNotFoundException", "A class that the program needs could not be loaded. Check "
           "that its file was handed in, and that its static fields can be set up."),
    Advice("HeadlessException", "The program opens a window, but it is graded without a screen. Read and print on "
           "the console instead."),
    Advice("AssertionError", "An assert in the program found its condition false. Check the values that it tests."),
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
