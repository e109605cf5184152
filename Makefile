.PHONY: run test lint

# For example: make run ARGS="--port 8001"
run:
	@scripts/set-up run
	@exec .venv/bin/collex serve $(ARGS)

# For example: make test ARGS="tests/site -x"
test:
	@scripts/set-up test
	.venv/bin/pytest $(ARGS)

lint:
	@scripts/set-up test
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports
