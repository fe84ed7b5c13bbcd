"""Sites on the nodes of a real two-node cluster."""

import pytest

from ateam import InputError
from tests.sites.parts import answer_of, reduced, three_sites, written

WITNESS = '''
from pathlib import Path

from ateam.agents.local_rows import LocalRows


class Witness(LocalRows):
    """Notes on which node a site of each size is searched."""

    notes: str

    def improve(self, walk):
        import ray

        if ray.is_initialized():
            node = ray.get_runtime_context().get_node_id()
            (here,) = (each["Resources"] for each in ray.nodes() if each["NodeID"] == node)
            (resource,) = (name for name in here if name.startswith("site_"))
            Path(self.notes, f"{len(walk.objective.table)} rows at {resource}").touch()
        super().improve(walk)
'''


def test_each_site_is_searched_on_its_node_and_the_answer_is_the_in_process_one(
    two_nodes, tmp_path
):
    (tmp_path / "witness.py").write_text(WITNESS)
    (notes := tmp_path / "notes").mkdir()
    paths = written(three_sites(), tmp_path)
    given = {
        "agents": [{"use": f"{tmp_path}/witness.py:Witness", "notes": str(notes)}],
        "search": "rows",
    }
    result = reduced(paths, ray=two_nodes, resources=["site_b", "site_a", "site_b"], **given)
    noted = {path.name for path in notes.iterdir()}
    assert noted == {"120 rows at site_b", "168 rows at site_a", "72 rows at site_b"}
    assert answer_of(result) == answer_of(reduced(paths, **given))


def test_a_run_that_was_cut_short_on_the_cluster_goes_on_in_process(two_nodes, tmp_path):
    def interrupt(doing, _):
        if doing == "sifting the pool":
            raise KeyboardInterrupt

    paths, out = written(three_sites(), tmp_path), tmp_path / "out"
    resources = ["site_b", "site_a", "site_b"]
    with pytest.raises(KeyboardInterrupt):
        reduced(paths, out=out, ray=two_nodes, resources=resources, progress=interrupt)
    assert answer_of(reduced(paths, out=out, resume=True)) == answer_of(reduced(paths))


def test_a_resource_that_no_node_has_is_bad_input(two_nodes):
    with pytest.raises(InputError, match="has the resource 'site_c'"):
        reduced(three_sites(), ray=two_nodes, resources=["site_c", "site_a", "site_b"])
