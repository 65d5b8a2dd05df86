"""Each member of Jinja and of dbt's `modules` renders as in dbt, or is named as Grainline's gap."""

import datetime
import re

import jinja2
import pytest
from conftest import grainline
from dbt.context.base import get_context_modules
from dbt_common.clients.jinja import get_environment

SETUP = """
{%- set dt, re, it, pytz = modules.datetime, modules.re, modules.itertools, modules.pytz -%}
{%- set day, span = dt.date(2024, 3, 9), dt.timedelta(days=2, hours=5) -%}
{%- set at = pytz.timezone('Europe/Oslo').localize(dt.datetime(2024, 7, 1, 8, 5, 3)) -%}
{%- set clock, text = dt.time(8, 5, 3, 40), 'One two\tthree' -%}
{%- set rows = [{'k': 'b', 'v': 2}, {'k': 'a', 'v': 1}, {'k': 'b', 'v': 3}] -%}
{%- set pattern = re.compile('(?P<x>[a-z])([0-9])') -%}{%- set match = pattern.search('-a1') -%}
"""

# Uses of each member, by its owner. A use names the member as a whole word.
USES = {
    "filter": """-3 | abs; -span | abs; day | attr('day'); range(5) | batch(2, 0) | list
        text | capitalize; text | center(17); rows | count; nothing | d(1); none | default(1, true)
        rows[0] | dictsort; '<&>' | e; '"' | escape; '<' | forceescape; rows | first
        1 | filesizeformat; 999 | filesizeformat; 1250 | filesizeformat; '3e9' | filesizeformat
        (1024 ** 3) | filesizeformat(true); (10 ** 30) | filesizeformat; '1.5' | float
        '%s-%03d' | format('a', 7); rows | groupby('k') | map(attribute='grouper') | list
        'a\\nb' | indent(2); '12' | int; rows | join('/', 'v'); rows | last; text | length
        'ab' | list; text | lower; rows[0] | items | list; [2, 1] | max; [2, 1] | min
        [1] | pprint; [1] | random; [1, 2] | reject('odd') | list; text | replace('t', 'T', 1)
        rows | rejectattr('v', 'eq', 1) | list; text | reverse; 2.567 | round(1); text | safe
        [1, 2] | select('odd') | list; rows | selectattr('v', '>', 1) | list; 1 | string
        range(5) | slice(2) | list; rows | sort(attribute='k'); '<b>a</b>  c' | striptags
        rows | sum('v'); text | title; ' a ' | trim; text | truncate(6, leeway=0)
        ['a', 'A'] | unique | list; text | upper; 'a b/é' | urlencode; {'a b': '/&'} | urlencode
        text | wordcount; 'a bb  ccc dddddddd e\\n\\nf' | wordwrap(5); rows | tojson
        ' a dddddddd e' | wordwrap(5, false, '|'); {'a': '<', 'b': none} | xmlattr""",
    "test": """1 is odd; 1 is even; 6 is divisibleby(3); day is defined; day is undefined
        1 is none; 1 is boolean; 0 is false; 1 is true; 1 is integer; 1 is float; 'a' is lower
        'a' is upper; day is string; rows is mapping; 1 is number; rows is sequence
        1 is iterable; range is callable; 1 is sameas(1); 'a' is escaped; 1 is in([1])
        1 is eq(1); 1 is equalto(2); 1 is ne(1); 1 is gt(0); 1 is greaterthan(1); 1 is ge(1)
        1 is lt(1); 1 is lessthan(2); 1 is le(1)""",
    "global": """range(2) | list; dict(a=1); cycler(1, 2).next(); joiner()(); namespace(a=1).a""",
    "datetime": """dt.date(2020, 1, 2); dt.datetime(2020, 1, 2); dt.time(1); dt.timedelta(1)
        [day, clock, dt.datetime(2020, 1, 2, 3)]; span // 2; span // dt.timedelta(hours=1)
        span % dt.timedelta(1); 'yes' if dt.timedelta(0) else 'no'; day - span
        day < dt.date.max""",
    "date": """day.ctime(); day.day; day.month; day.year; dt.date.fromisocalendar(2021, 1, 1)
        dt.date.fromisoformat('20240309'); dt.date.fromordinal(738000); day.isoformat()
        dt.date.fromtimestamp(43200).year; day.isocalendar().week; day.isocalendar()[0]
        day.isoweekday(); dt.date.max; dt.date.min; dt.date.resolution; day.max; day.weekday()
        day.replace(day=1); day.timetuple().tm_yday; day.timetuple() | list; day.toordinal()
        dt.date.today().year > 2000; day.strftime('%C %D %e %-e %G %g %h %U %W %V %x %j %u %w')""",
    "datetime.datetime": """at.astimezone(pytz.utc); dt.datetime.combine(day, clock); at.date()
        at.dst(); at.fold; at.hour; at.minute; at.second; at.microsecond; at.time(); at.tzinfo
        dt.datetime.max; dt.datetime.min; dt.datetime.resolution; dt.datetime.date(at)
        dt.datetime.now().year > 2000; dt.datetime.utcnow().year > 2000; at.timestamp()
        dt.datetime.strptime('3/4/75', '%d/%m/%y'); dt.datetime.strptime('3/4/25', '%d/%m/%y')
        at.timetz().hour; at.tzname(); at.utcoffset(); at.utctimetuple() | list
        at.timetuple() | list; dt.datetime.utcfromtimestamp(86400); at.isoformat(' ', 'minutes')
        dt.datetime.fromisoformat('2024-03-09 08:05+0200')
        at.strftime('%c|%k|%l|%P|%r|%R|%X|%z|%Z')""",
    "time": """clock.dst(); clock.fold; dt.time.fromisoformat('08:05'); clock.hour; clock.minute
        clock.second; clock.microsecond; clock.isoformat('milliseconds'); dt.time.max
        dt.time.min; dt.time.resolution; clock.replace(1); clock.strftime('%H'); clock.tzinfo
        clock.tzname(); clock.utcoffset()""",
    "timedelta": """span.days; span.seconds; span.microseconds; span.total_seconds()
        dt.timedelta.max; dt.timedelta.min; dt.timedelta.resolution""",
    "pytz": """pytz.timezone('Asia/Tokyo').normalize(at); pytz.utc
        at.astimezone(pytz.FixedOffset(-90))""",
    "re": """re.match('a', 'ab')[0]; re.fullmatch('a', 'ab'); re.search('b', 'ab').start()
        re.sub('a.', '-', 'a\\n', flags=16); re.subn('a', '-', 'aa'); re.split(',', 'a,b')
        re.findall('\\\\w', 'aé', re.A); re.finditer('a', 'aa') | list | length; re.purge()
        re.compile('a').pattern; re.escape('a.b'); re.I + re.M + re.S + re.X + re.U + re.NOFLAG
        re.ASCII + re.IGNORECASE + re.MULTILINE + re.DOTALL + re.VERBOSE + re.UNICODE""",
    "Pattern": """pattern.findall('a1'); pattern.finditer('a1') | list | length; pattern.groups
        pattern.fullmatch('a'); pattern.groupindex['x']; pattern.match('1'); pattern.pattern
        pattern.search('a1')[1]; pattern.split('-a1-'); pattern.sub('', 'a1b')
        pattern.subn('', 'a1')""",
    "Match": """match.end(); match.expand('\\\\2\\\\g<x>'); match.group(1); match.groupdict()
        match.groups(); match.span(); match.start(2)""",
    "itertools": """it.repeat(1, 2) | list; it.accumulate([1, 2, 3]) | list
        it.chain([1], 'a') | list
        it.compress('abc', [1, 0, 1]) | list; it.islice('abc', 1, 3) | list
        it.starmap(dt.date, [(2020, 1, 2)]) | list; it.tee('ab') | map('list') | list
        it.zip_longest('ab', [1], fillvalue=0) | list; it.product('ab', [1]) | list
        it.permutations('ab') | list; it.combinations('abc', 2) | list
        it.combinations_with_replacement('ab', 2) | list""",
    "str": """text.capitalize(); text.casefold(); text.center(20, '*'); text.count('t')
        text.encode().decode(); text.endswith('e'); text.expandtabs(5); text.find('t')
        '{}'.format(1); '{k}'.format_map(rows[0]); text.index('t'); text.isalnum()
        text.isalpha(); text.isascii(); text.isdecimal(); text.isdigit(); text.isidentifier()
        text.islower(); text.isnumeric(); text.isprintable(); text.isspace(); text.istitle()
        'A B'.istitle(); text.isupper(); '-'.join('ab'); text.ljust(15); text.lower()
        text.lstrip('O'); text.partition(' '); text.removeprefix('On'); text.removesuffix('e')
        text.replace('t', ''); text.rfind('t'); text.rindex('t'); text.rjust(15)
        text.rpartition('t'); text.rsplit(None, 1); text.rstrip('e'); text.split()
        text.splitlines(); text.startswith('O'); text.strip('Oe'); text.swapcase()
        text.title(); text.upper(); '7'.zfill(3)""",
    "list": """[1].append(1); [1].clear(); [1].copy(); [1].count(1); [1].extend([1]); [1].index(1)
        [1].insert(0, 1); [1].pop(); [1].remove(1); [1].reverse(); [1].sort()""",
    "dict": """{}.clear(); rows[0].copy(); dict.fromkeys('ab', 0); {}.get(1, 2); {}.update(a=1)
        rows[0].items() | list; rows[0].keys() | list; rows[0].values() | list
        {1: 2}.pop(1); {1: 2, 3: 4}.popitem(); {}.setdefault(1, 2)""",
}

GAPS = {
    "filter": ["text | urlize"],
    "test": ["'abs' is filter", "'odd' is test"],
    "global": ["lipsum()"],
    "datetime": ["dt.tzinfo"],
    "pytz": [
        f"pytz.{name}"
        for name in """AmbiguousTimeError BaseTzInfo InvalidTimeError NonExistentTimeError
        UnknownTimeZoneError all_timezones all_timezones_set common_timezones
        common_timezones_set country_names country_timezones""".split()
    ],
    "re": [
        f"re.{name}"
        for name in "L LOCALE Match Pattern PatternError RegexFlag error template".split()
    ],
    "Pattern": ["pattern.flags", "pattern.scanner('')"],
    "Match": [f"match.{name}" for name in "endpos lastgroup lastindex pos re regs string".split()],
    "itertools": ["it.count()", "it.cycle('a')"],
    "str": ["text.maketrans({})", "text.translate({})"],
}


def public(owner):
    return {name for name in dir(owner) if not name.startswith("_")}


def members():
    stock = jinja2.Environment()
    return {
        "filter": set(stock.filters),
        "test": {name for name in stock.tests if name.isalpha()},
        "global": set(stock.globals),
        **{name: set(module) for name, module in get_context_modules().items()},
        "datetime.datetime": public(datetime.datetime) - public(datetime.date),
        **{kind.__name__: public(kind) for kind in (datetime.date, datetime.time)},
        **{kind.__name__: public(kind) for kind in (datetime.timedelta, re.Pattern, re.Match)},
        **{kind.__name__: public(kind) for kind in (str, list, dict)},
    }


def uses(owner):
    return [use.strip() for use in re.split("[;\n]", USES[owner])]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("jinja")
    (folder / "dbt_project.yml").write_text("name: probe\n")
    (folder / "grainline.yml").write_text("dialect: duckdb\n")
    (folder / "models").mkdir()
    text = "\n".join(f"{use} => {{{{ {use} }}}}" for owner in USES for use in uses(owner))
    (folder / "models" / "uses.sql").write_text(f"{SETUP}select 1 /*\n{text}\n*/")
    for number, use in enumerate(use for gaps in GAPS.values() for use in gaps):
        (folder / "models" / f"gap{number}.sql").write_text(f"{SETUP}select '{{{{ {use} }}}}'")
    return folder


def test_every_member_is_tried():
    for owner, names in members().items():
        tried = set(re.findall(r"\w+", " ".join([USES[owner], *GAPS.get(owner, [])])))
        assert names - tried == set(), owner


def test_members_render_as_in_dbt(project, monkeypatch):
    monkeypatch.setattr("dbt.deprecations.warn", lambda name: None)
    template = get_environment().from_string((project / "models" / "uses.sql").read_text())
    theirs = template.render({"modules": get_context_modules()})
    assert grainline(project, "render", "uses")["sql"].splitlines() == theirs.splitlines()


def test_what_is_lacking_is_our_gap_and_not_the_templates_fault(project):
    status = grainline(project, "status", "--limit", "0")
    codes = [problem["code"] for problem in status["problems"]]
    assert codes == ["unsupported_jinja"] * sum(map(len, GAPS.values()))
