import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.contrib.auth.models import User
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection

from collex_site.backup import database, restoring, saving
from collex_site.backup.archive import MANIFEST, member, verified
from collex_site.backup.saving import back_up
from collocations.databases.definitions import preset_for, save_database
from corpora import demo
from corpora.base import sql
from corpora.base.errors import UserError
from corpora.jobs.status import corpus_status
from corpora.library.access import named
from corpora.library.combining import combine
from corpora.library.versions import segment_index
from corpora.models import Corpus, Job
from tests.support.corpus import add_files, conllu, make_corpus, run_jobs

pytestmark = [pytest.mark.django_db(transaction=True), pytest.mark.slow]

TEA = conllu("strong/ADJ/2/amod tea/NOUN/0/root")
RAIN = conllu("heavy/ADJ/2/amod rain/NOUN/0/root")


def quietly(share):
    pass


def restore(path, **options):
    return restoring.restore(path, quietly, **options)


@pytest.fixture(autouse=True)
def alone(monkeypatch):
    """Other tests' threads may have left connections, and their follow-up jobs take time."""
    sql.execute("SET application_name = 'test of backups'")
    monkeypatch.setattr("collocations.databases.builds.announce", lambda build: None)
    yield
    connection.close()


@pytest.fixture
def backup(tmp_path):
    make_corpus(TEA, owner=User.objects.create_superuser("ann"))
    back_up(path := tmp_path / "collex.backup", quietly)
    return path


def rows():
    """Of every table in the database, whoever made it."""
    tables = database.present_tables() - {"django_migrations", "django_session", "corpora_job"}
    return {table: sql.execute(f"SELECT each::text FROM {table} each ORDER BY 1") for table in tables}


def altered(backup, change):
    """A copy with right checksums. `change` gets the manifest and the other parts."""
    with zipfile.ZipFile(backup) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    change(manifest := json.loads(parts.pop(MANIFEST)), parts)
    with zipfile.ZipFile(path := backup.with_name("altered.backup"), "w") as archive:
        for name, data in (parts | {MANIFEST: json.dumps(manifest)}).items():
            archive.writestr(name, data)
    return path


def test_every_row_comes_back_and_unfinished_work_goes_on(backup, monkeypatch):
    monkeypatch.setattr(saving, "PART_BYTES", 500)  # so that tables come in several parts
    corpus = named("test")
    corpus.slices.create(name="news", where={"genre": ["news"]})
    add_files(corpus, {"rain.conllu": RAIN}, run=False)
    Job.objects.update(attempts=3)  # as if it were on its last attempt
    back_up(backup, quietly)
    before = rows()
    keys = [corpus.version.key, make_corpus(RAIN, "later").version.key]
    assert all(segment_index.is_ready(key) for key in keys)

    with pytest.raises(UserError, match=r"2 corpora and 1 account.*--replace"):
        restore(backup)
    assert named("later")
    restore(backup, replace=True)
    assert rows() == before
    assert not any(segment_index.is_ready(key) for key in keys)
    run_jobs()
    assert corpus_status(named("test")).state == "ready" and named("test").version.texts == 2
    assert make_corpus(RAIN, "new").pk > corpus.pk


def test_a_combination_comes_back_and_follows_its_parts(backup, client):
    part = make_corpus(RAIN, "other")
    combine("both", [Corpus.objects.earliest("pk").name, "other"], None, public=True)
    run_jobs()
    back_up(backup, quietly)
    restore(backup, replace=True)
    add_files(part, {"more.conllu": conllu("strong/ADJ/2/amod rain/NOUN/0/root")})
    lines = client.get("/api/v1/corpora/both/concordance?word=strong&order=corpus").json()["lines"]
    assert [line["text"] for line in lines] == ["strong tea", "strong rain"]


def test_a_backup_is_one_moment_and_holds_no_sessions(backup):
    (session := SessionStore()).create()
    before = rows()

    def meddle():
        Corpus.objects.all().delete()
        User.objects.all().delete()
        connection.close()

    with ThreadPoolExecutor(1) as other:
        back_up(backup, lambda share: other.submit(meddle).result())
    assert not Corpus.objects.exists()
    restore(backup)
    assert rows() == before and not SessionStore().exists(session.session_key)


def test_a_backup_from_before_a_migration(backup):
    def older(manifest, parts):
        manifest["migrations"].remove(["auth", "0012_alter_user_first_name_max_length"])
        manifest["tables"]["auth_user"]["columns"]["first_name"] = "character varying(30)"

    # Django's own latest migration stands in for a later one of Collex's.
    with pytest.MonkeyPatch.context() as patch:
        loader = restoring.MigrationLoader(None)
        for migration in loader.disk_migrations.values():
            earlier = [
                ("auth", "0011_update_proxy_permissions") if key[1].startswith("0012_alter_user") else key
                for key in migration.dependencies
            ]
            patch.setattr(type(migration), "dependencies", earlier)
        before, applied = rows(), database.applied_migrations()
        restore(altered(backup, older), replace=True)
    assert rows() == before and database.applied_migrations() == applied
    assert database.columns_of("auth_user")["first_name"] == "character varying(150)"


def test_unusable_backups_change_nothing(backup):
    def a_table_of_its_own(manifest, parts):
        name = 'x"; DELETE FROM auth_user; --'
        manifest["tables"][name], parts[member(name)] = manifest["tables"]["auth_user"], b""

    def without_the_owner(manifest, parts):
        parts[member("auth_user")] = parts[member("django_session")]

    changes = [
        ("newer Collex", lambda manifest, _: manifest.update(format=2, tables="of another shape")),
        ("newer Collex", lambda manifest, _: manifest.update(chunk_format=2)),
        ("newer Collex", lambda manifest, _: manifest["migrations"].append(["corpora", "9999_later"])),
        ("damaged", lambda _, parts: parts.pop(member("corpora_chunk"))),
        ("damaged", lambda _, parts: parts.update({member("corpora_chunk"): b"no rows"})),
        ("damaged", a_table_of_its_own),
        ("damaged", without_the_owner),
    ]
    make_corpus(RAIN, "later")
    before = rows()
    for message, change in changes:
        with pytest.raises(UserError, match=message):
            restore(altered(backup, change), replace=True)
    assert rows() == before


def test_a_cut_or_a_wrong_byte_is_noticed_wherever_it_matters(backup):
    def contents(path):
        with verified(path) as (archive, _):
            return {name: archive.read(name) for name in archive.namelist()}

    whole, right, broken = backup.read_bytes(), contents(backup), backup.with_name("broken")
    refused = 0
    for at in range(0, len(whole), len(whole) // 150):
        broken.write_bytes(whole[:at])
        with pytest.raises(UserError, match="damaged or incomplete"):
            contents(broken)
        broken.write_bytes(whole[:at] + bytes([whole[at] ^ 0x55]) + whole[at + 1 :])
        try:
            assert contents(broken) == right  # It hit a date or the like.
        except UserError:
            refused += 1
    assert refused > 75


def test_a_backup_harms_no_other_file(backup, tmp_path):
    (notes := tmp_path / "notes.txt").write_text("months of work")
    for path, message in [(notes, "not a backup"), (tmp_path, "a folder"), (notes / "x", "no folder")]:
        with pytest.raises(UserError, match=message):
            back_up(path, quietly)

    def interrupt(share):
        raise KeyboardInterrupt

    earlier = backup.read_bytes()
    (tmp_path / ".collex.backup.of_a_killed_one.partial").touch()
    with pytest.raises(KeyboardInterrupt):
        back_up(backup, interrupt)
    Corpus.objects.all().delete()
    User.objects.all().delete()
    with pytest.raises(UserError, match="holds no data yet"):
        back_up(backup, quietly)
    assert backup.read_bytes() == earlier and notes.read_text() == "months of work"
    assert sorted(tmp_path.iterdir()) == [backup, notes]


@pytest.mark.parametrize(
    "touch",
    [
        lambda corpus: User.objects.create_user("ann"),
        lambda corpus: add_files(corpus, {"tea.conllu": TEA}),
        lambda corpus: save_database(corpus, "classic", preset_for(corpus, "classic")),
    ],
)
def test_the_demo_is_data_once_somebody_has_touched_it(touch, monkeypatch):
    monkeypatch.undo()
    demo.install()
    run_jobs()
    assert not database.holds_data()
    touch(named(demo.NAME))
    assert database.holds_data()
