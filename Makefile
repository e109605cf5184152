.PHONY: run test lint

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
