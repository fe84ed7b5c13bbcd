import jsonschema
import pytest

from ateam.config import read_config
from ateam.errors import InputError
from ateam.settings import Settings, Strict, count_of

CLEAN = "target: größe\nmax_rows: 20\ntolerance: 0.001\nestimate: false\n"


class Study(Strict):
    name: str
    settings: Settings = Settings()
    methods: tuple[Settings, ...] = ()
    named: dict[str, Settings] | None = None


@pytest.fixture
def read(tmp_path):
    def read(contents, model=Settings, overrides=None):
        path = tmp_path / "c.yaml"
        path.write_bytes(contents.encode() if isinstance(contents, str) else contents)
        return read_config(path, model, overrides)

    return read


@pytest.mark.parametrize(
    "contents",
    [
        *(CLEAN.encode(encoding) for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        CLEAN.replace("\n", "\r\n"),
        "---\n" + CLEAN.replace("max_rows", "Max-Rows"),
        CLEAN.replace(": ", ":\xa0"),
        CLEAN.replace("0.001", "1e-3").replace("false", "no"),
        "<<: {max_rows: 5, estimate: true}\n" + CLEAN,
    ],
)
def test_a_variant_reads_as_the_clean_file(read, contents):
    assert read(contents) == Settings(target="größe", max_rows=20, tolerance=0.001, estimate=False)


def test_no_file_and_an_empty_one_give_the_defaults(read):
    assert read("") == read("# nothing\n") == read_config(None, Settings) == Settings()


def test_column_names_stay_text(read):
    assert read("keep: [no, 010, 2024-01-31, 3]").keep == ("no", "010", "2024-01-31", 3)


def test_a_single_part_needs_no_list(read):
    settings = read("agents: annealing\nstop: {use: jobs, count: 5}")
    assert (settings.agents, settings.stop) == (("annealing",), ({"use": "jobs", "count": 5},))


def test_a_key_at_the_wrong_depth_is_told_its_place(read):
    with pytest.raises(InputError, match=r"line 2: .*'target'. It belongs under 'settings'"):
        read("name: s\ntarget: y", Study)


@pytest.mark.parametrize(("limit", "count"), [(1, 1), ("1", 1), (1.0, 8), ("1.0", 8), (2.0, 2)])
def test_a_limit_of_one_is_one_and_of_one_point_zero_is_all(limit, count):
    settings = Settings.of(max_columns=limit).but(seed=1)
    stored = Settings.model_validate_json(settings.model_dump_json())
    assert count_of(settings.max_columns, 8) == count_of(stored.max_columns, 8) == count


def test_a_list_whose_items_are_commented_out_is_empty(read):
    assert read("ignore:\n  # - ward\n", Settings).ignore == ()


def test_overrides_win_and_users_own_keys_stay(read):
    text = "name: s\nsettings: &s {seed: 1, max-rows: 4}\nmethods: [*s]\nnamed: {max-rows: *s}"
    study = read(text, Study, {"settings.seed": 2})
    assert study.settings == Settings(seed=2, max_rows=4)
    assert study.methods[0] == study.named["max-rows"] == Settings(seed=1, max_rows=4)
    with pytest.raises(InputError, match=r"^Bad settings: seed"):
        read("seed: 1", overrides={"seed": -1})


def test_files_are_relative_to_the_config(read, tmp_path):
    agents = read("agents: [a.py:A, {use: b/c.py:C}, pkg.module:D]").agents
    assert agents == (f"{tmp_path}/a.py:A", {"use": f"{tmp_path}/b/c.py:C"}, "pkg.module:D")


ALIASES = "a0: &a0 [x]\n" + "".join(f"a{n + 1}: &a{n + 1} [{f'*a{n},' * 9}]\n" for n in range(9))


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("name: s\nmethods:\n- seed: 1\n  max_row: 2", r"line 4: .*'methods.max_row'.*'max_rows'"),
        ("name: s\nsettings:\n  max-rows: 0", "line 3: settings.max_rows"),
        ("name: s\nsettings: {max_rows: few}", "max_rows: give a whole count, or a share"),
        ("nmae: s", "line 1: .*Did you mean 'name'"),
        ("settings: {}", "'name' is missing"),
        ("name: a\n\nname: b", "twice, on lines 1 and 3"),
        ("settings: {max_rows: 1, max-rows: 2}", "twice"),
        ("settings:\n\tseed: 1", "line 2.*not tabs"),
        ("- a", "key: value"),
        ("name: !!python/name:os.getcwd", "line 1"),
        ("#" * 300_000, "256 KiB"),
        ("a: " + "[" * 5000, "nested deeper"),
        ("a: &a [*a]", "nested deeper"),
        ("a: &a 1\nb: [" + "*a," * 1001 + "]", "1,000 aliases"),
        (ALIASES, "expands to more"),
    ],
    ids=range(15),
)
def test_a_bad_file_is_explained(read, text, phrase):
    with pytest.raises(InputError, match=phrase):
        read(text, Study)


@pytest.mark.parametrize("wrong", [{"max_rows": 0}, {"agents": []}])
def test_the_schema_refuses_what_the_settings_refuse(wrong):
    with pytest.raises(InputError):
        Settings.of(**wrong)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(wrong, Settings.model_json_schema())
