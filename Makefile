.PHONY: run test lint texts

# For example: make run ARGS="--port 8001"
run:
	@scripts/set-up run
	@exec .venv/bin/collex serve $(ARGS)

# For example: make test ARGS="-m quick -x"
test:
	@scripts/set-up test
	.venv/bin/pytest -n logical --maxprocesses 4 --dist loadfile --no-loadscope-reorder $(ARGS)

lint:
	@scripts/set-up test
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# Brings the catalogues of the learners' pages up to date. To begin one: make texts NEW=es
LOCALE = collocations/learners/locale
texts:
	@scripts/set-up run
	.venv/bin/pybabel -q extract -F $(LOCALE)/sources.toml --no-location --project Collex -o .venv/texts.pot .
	for code in $(NEW) $(basename $(notdir $(wildcard $(LOCALE)/*.po))); do \
	    .venv/bin/pybabel -q update -i .venv/texts.pot -o $(LOCALE)/$$code.po -l $$code \
	        --init-missing --no-wrap --no-fuzzy-matching --ignore-obsolete || exit; \
	done
