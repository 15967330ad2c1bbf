from benchmarks.contention import contend, not_kept


def test_eight_annotators_save_during_imports_and_none_fails(tmp_path):
    project, during = contend(tmp_path, documents=450, pause=0.1)
    for saves in during.values():
        assert saves
        assert not_kept(project, saves) == 0
    assert project.json("show", "lease-000449")["fields"]["tenant_name"]["state"] == "gold"
    project("verify")
