import pytest

from fairdash import InputError, hosting


@pytest.mark.parametrize(
    ("secrets", "said"),
    [
        ({"FAIRDASH_UPLOADS": "flase"}, "on or off"),
        ({"FAIRDASH_UPLOADS": [False]}, "quotation marks"),
        ({"FAIRDASH_PRESENTER_PASSWORD": True}, "quotation marks"),
        ({"FAIRDASH_PRESENTER_PASWORD": "x"}, "no setting"),
        ({"fairdash_uploads": False}, "no setting"),
        ({"connections": {"FAIRDASH_PRESENTER_PASSWORD": "x"}}, "under a .section."),
    ],
)
def test_a_setting_that_cannot_be_read_is_never_taken_for_its_default(monkeypatch, secrets, said):
    monkeypatch.setattr(hosting, "read_secrets", lambda: secrets)
    with pytest.raises(InputError, match=said):
        hosting.setting("PRESENTER_PASSWORD")
        hosting.is_off("UPLOADS")
    assert hosting.problem()


@pytest.mark.parametrize(
    ("secrets", "is_off"),
    [
        ({}, False),
        ({"ROOMS": False}, True),
        ({"UPLOADS": 0}, True),
        ({"ROOMS": "off", "KEEPING": True}, False),
    ],
)
def test_a_host_who_keeps_no_rooms_or_uploads_keeps_no_studies_unless_they_say_so(
    monkeypatch, secrets, is_off
):
    monkeypatch.setattr(
        hosting, "read_secrets", lambda: {f"FAIRDASH_{k}": v for k, v in secrets.items()}
    )
    assert hosting.is_off("KEEPING") == is_off


def test_a_mistyped_variable_is_caught_and_an_unrelated_one_is_not(monkeypatch):
    monkeypatch.setenv("FAIRDASH_SERVICE_PORT", "80")
    assert not hosting.problem()
    monkeypatch.setenv("FAIRDASH_PRESENTERS_PASSWORD", "x")
    assert "Did you mean FAIRDASH_PRESENTER_PASSWORD?" in hosting.problem()


@pytest.mark.parametrize(
    ("is_on_the_cloud", "secrets", "may_be_wiped"),
    [
        (False, {}, False),
        (False, {"FAIRDASH_DURABLE_DISK": False}, True),
        (True, {}, True),
        (True, {"FAIRDASH_DURABLE_DISK": "on"}, False),
        (True, {"FAIRDASH_DATABASE_URL": "postgresql://name"}, False),
    ],
)
def test_only_a_file_on_a_temporary_disk_may_be_wiped(
    monkeypatch, tmp_path, is_on_the_cloud, secrets, may_be_wiped
):
    monkeypatch.setattr(hosting, "read_secrets", lambda: secrets)
    monkeypatch.setattr(hosting, "_CLOUD_FOLDER", str(tmp_path))
    if is_on_the_cloud:
        monkeypatch.chdir(tmp_path)
    assert hosting.database_may_be_wiped() == may_be_wiped
