# ruff: noqa: E501  (a sample program reads best on one line)
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from grader.running.chance import EDGE, Chance, derive, draws_needed, sweep
from tests.api.programs import choice_of, java

TEN = range(1, 11)
DIRECT = {
    "java": [
        "(int) (Math.random() * 10) + 1",
        "(int) Math.ceil(StrictMath.random() * 10)",
        "new Random().nextInt(10) + 1",
        "new Random().nextInt(1, 11)",
        "new Random().nextLong(1, 11)",
        "(int) (new Random().nextFloat() * 10) + 1",
        "(int) new Random().nextDouble(1, 11)",
        "new Random() {}.nextInt(10) + 1",
        "new Random().ints(1, 11).findFirst().getAsInt()",
        "new Random().ints(1, 1, 11).sum()",
        "(int) (new Random().doubles().findFirst().getAsDouble() * 10) + 1",
        "ThreadLocalRandom.current().nextInt(1, 11)",
        "ThreadLocalRandom.current().ints(1, 11).iterator().nextInt()",
        "new SecureRandom().nextInt(10) + 1",
        "SecureRandom.getInstanceStrong().nextInt(1, 11)",
        "new SplittableRandom().nextInt(1, 11)",
        "RandomGenerator.getDefault().nextInt(10) + 1",
        'RandomGenerator.of("Random").nextInt(10) + 1',
        "RandomGeneratorFactory.getDefault().create().nextInt(10) + 1",
        "(int) (((DoubleSupplier) Math::random).getAsDouble() * 10) + 1",
        "((Supplier<Random>) Random::new).get().nextInt(10) + 1",
    ],
    "python": [
        "random.randint(1, 10)",
        "random.randrange(1, 11)",
        "random.choice(range(1, 11))",
        "random.choices(range(1, 11))[0]",
        "random.sample(range(1, 11), 1)[0]",
        "math.ceil(random.random() * 10)",
        "int(random.uniform(1, 11))",
        "random.Random().randint(1, 10)",
        "random.SystemRandom().randint(1, 10)",
        "secrets.randbelow(10) + 1",
        "secrets.choice(range(1, 11))",
        "random.seed() or random.randint(1, 10)",
    ],
}
SCRAMBLED = {
    "java": [
        "new Random().nextInt()",
        "new Random().nextLong()",
        "new Random().nextGaussian()",
        "new SecureRandom().nextLong()",
        "new SecureRandom().ints(0, 1000000).findFirst()",
        "new SplittableRandom().ints(0, 1000000).findFirst()",
        "new Random(System.currentTimeMillis()).nextInt()",
        "new Random(System.nanoTime()).nextInt()",
        "new Random(new Date().getTime()).nextInt()",
        "java.time.LocalTime.now()",
        "Calendar.getInstance().getTimeInMillis()",
        "UUID.randomUUID()",
    ],
    "python": [
        "random.getrandbits(100)",
        "random.randrange(10**30)",
        "random.gauss(0, 1)",
        "random.Random(time.time()).random()",
        "datetime.datetime.now()",
        "secrets.token_hex()",
        "os.urandom(8)",
        "uuid.uuid4()",
    ],
}


def printing(language, expressions):
    form = "System.out.println({});" if language == "java" else "print({})"
    return choice_of(language, [form.format(expression) for expression in expressions])


@pytest.mark.parametrize("language", DIRECT)
def test_a_bounded_draw_follows_the_fraction(program_of, language):
    program = program_of(language, printing(language, DIRECT[language]))
    for index, idiom in enumerate(DIRECT[language]):
        drawn = [int(program.run(Chance(5, first), args=[index]).read()) for first in (EDGE, 0.35, 1 - EDGE)]
        assert drawn == [1, 4, 10], idiom


@pytest.mark.parametrize("language", SCRAMBLED)
def test_every_other_source_varies_with_the_seed_and_repeats_with_it(program_of, language):
    one, again = (program_of(language, printing(language, SCRAMBLED[language])) for _ in range(2))
    for index, idiom in enumerate(SCRAMBLED[language]):
        first, second = (one.run(Chance(seed), args=[index]).read() for seed in (1, 2))
        assert first != second, idiom
        assert again.run(Chance(1), args=[index]).read() == first, idiom


@pytest.mark.parametrize(
    ("language", "expression", "real"),
    [("java", "new Random(42).nextInt(1000)", "130"), ("python", "random.Random(42).randint(1, 1000)", "655")],
)
def test_a_seeded_generator_is_left_alone(program_of, language, expression, real):
    program = program_of(language, printing(language, [expression]))
    assert {program.run(Chance(seed), args=[0]).read().strip() for seed in range(3)} == {real}


def test_both_languages_draw_the_same_stream(program_of):
    in_java = program_of("java", java("for (int i = 0; i < 20; i++) System.out.println(new Random().nextInt(1000));"))
    in_python = program_of("python", "import random\nfor _ in range(20): print(random.randrange(1000))")
    assert in_java.output() == in_python.output()


def test_hash_order_is_the_same_in_every_host(program_of):
    source = java(
        'System.out.println(Set.of("a", "b", "c", "d", "e", "f", "g") + "" + new HashSet<>(List.of(TimeUnit.values())));'
    )
    assert len({program_of("java", source).output() for _ in range(3)}) == 1


def scrambled(values):
    return lambda chance: values[derive(chance) % len(values)]


@settings(derandomize=True, deadline=None, max_examples=50)
@given(st.integers())
def test_a_sweep_finds_exactly_what_can_come(seed):
    assert set(sweep(seed, scrambled(TEN), TEN)) == set(TEN)
    assert 11 in sweep(seed, scrambled(range(1, 12)), TEN)
    assert 0 in sweep(seed, lambda chance: round(chance.first * 10), TEN)
    assert set(sweep(seed, scrambled(range(1, 10)), TEN)) == set(range(1, 10))


@settings(derandomize=True, deadline=None, max_examples=30)
@given(st.integers())
def test_a_sweep_finds_the_rare_outcomes_of_a_right_program(seed):
    three_dice = [sum(dice) for dice in product(range(1, 7), repeat=3)]
    assert set(sweep(seed, scrambled(three_dice), range(3, 19))) == set(three_dice)
    assert set(sweep(seed, scrambled(["jackpot"] + ["nothing"] * 99), ["jackpot", "nothing"])) == {"jackpot", "nothing"}


@pytest.mark.parametrize(("values", "rarest", "runs"), [(TEN, 1 / 100, 236), (range(1, 10), 1 / 10, 236)])
def test_a_sweep_goes_on_only_for_a_missing_value_that_may_be_rare(values, rarest, runs):
    seen = []
    sweep(0, lambda chance: seen.append(chance) or scrambled(values)(chance), TEN, rarest=rarest)
    assert len(seen) == runs


def test_a_direct_draw_needs_no_more_than_the_sweep():
    seen = []
    sweep(0, lambda chance: seen.append(chance) or int(chance.first * 10) + 1, TEN)
    assert len(seen) == 17


@pytest.mark.parametrize("values", [2, 6, 10, 52, 1000])
def test_a_fair_program_is_wronged_less_than_once_in_a_billion(values):
    assert values * (1 - 1 / values) ** draws_needed(values) <= 1e-9


def test_sleeping_threads_survive_a_collection_that_gives_way_to_another_thread(program_of):
    source = """
import gc, threading, time
gc.callbacks.append(lambda *_: threading.Event().wait(0.0002))
gc.set_threshold(1)
def tick():
    for _ in range(20): time.sleep(1)
threads = [threading.Thread(target=tick) for _ in range(3)]
for thread in threads: thread.start()
for thread in threads: thread.join()
print(gc.isenabled())"""
    assert program_of("python", source).output() == "True\n"
