"""Wraps a few statements into a whole program."""

from textwrap import dedent


def java(statements, members=""):
    return f"""
        import java.io.*;
        import java.security.SecureRandom;
        import java.util.*;
        import java.util.concurrent.*;
        import java.util.function.*;
        import java.util.logging.*;
        import java.util.random.*;
        public class Main {{
            {members}
            public static void main(String[] args) throws Exception {{ {statements} }}
        }}"""


def choice_of(language, alternatives):
    """One program that runs the alternative whose index is its argument, so that one build serves them all."""
    if language == "java":
        cases = "\n".join(f"case {index} -> {{ {code} }}" for index, code in enumerate(alternatives))
        return java(f"switch (Integer.parseInt(args[0])) {{ {cases} }}")
    imports = "import datetime, io, math, os, random, secrets, sys, threading, time, uuid\n"
    return imports + f"exec({[dedent(code) for code in alternatives]!r}[int(sys.argv[1])])"
