# Needs Python 3.11 or newer and Git. Each target sets up what it uses, in .venv/ and .tools/.
PYTHON ?= python3
export PATH := $(CURDIR)/.venv/bin:$(CURDIR)/.tools/conda/bin:$(PATH)

BIN := .venv/bin
UV := .venv/.uv
READY := .venv/.ready
WHEELS := .tools/wheels/.ready
BENCHMARKS = $(basename $(notdir $(shell grep -l '^if __name__ == "__main__"' benchmarks/*.py)))
COMPILE := $(BIN)/uv pip compile --quiet --upgrade --universal --python-version 3.11 --no-annotate \
	--custom-compile-command 'make requirements'

.PHONY: demo test quick snapshots lint lint-workflows docs bench endurance fuzz requirements

demo: $(READY) ## Verify an example goal, and replay a fundraise with its steward. It needs no key or token
	@$(BIN)/python -m examples.first_verdicts
	@$(BIN)/python -m tests.lives fundraise

test: $(READY) $(WHEELS) ## Run the tests. Those that need act or GitHub's API description are skipped without them
	$(BIN)/pytest -n 2 $(PYTEST_FLAGS)

quick: $(READY) ## Run the fast tests, and one conversation for each feature
	IDYLL_QUICK=1 $(BIN)/pytest -n 2 $(PYTEST_FLAGS)

snapshots: $(READY) ## Rewrite each snapshot(...) that no longer matches. Read the diff before you commit it
	$(BIN)/pytest --inline-snapshot=fix $$(grep -rl --include='test_*.py' '^from inline_snapshot ' tests)

lint: $(READY) ## Check style, types and layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-workflows: $(READY) ## Check the action, our workflows and those that `idyll init` writes. Needs actionlint
	.ci/lint-workflows

docs: $(READY) ## Rebuild the generated pages
	$(BIN)/python -m tests.docs.reference
	$(BIN)/python -m examples.half_year docs/status >/dev/null

endurance: $(READY) ## Live through random events for 20 minutes. SEED picks others
	IDYLL_ENDURANCE=$(or $(SEED),2):20 $(BIN)/pytest -q -s tests/endurance

fuzz: $(READY) ## Feed the parsers random input for 5 minutes
	$(BIN)/python -m tests.fuzz 300

bench: $(READY) ## Run every benchmark, and fail if any misses its bound
	@status=0; for name in $(BENCHMARKS); do $(BIN)/python -m benchmarks.$$name || status=1; echo; done; exit $$status

requirements: $(UV) ## Pin the newest libraries for the action, and the newest tools for us
	echo uv | $(COMPILE) --generate-hashes - -o action/requirements-uv.txt
	$(COMPILE) --generate-hashes pyproject.toml -o action/requirements.txt
	$(COMPILE) --group dev pyproject.toml -o .ci/constraints.txt

$(UV): action/requirements-uv.txt
	@echo "Setting up .venv/"
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --disable-pip-version-check --require-hashes -r $<
	@touch $@

$(READY): $(UV) pyproject.toml .ci/constraints.txt
	@$(BIN)/uv pip install --quiet --python .venv --compile-bytecode -c .ci/constraints.txt --group dev -e .
	@touch $@

# The tests install the package and the action for real, from these, with no network.
$(WHEELS): action/requirements.txt action/requirements-uv.txt | $(READY)
	rm -rf $(@D)
	$(BIN)/pip download --quiet --disable-pip-version-check -d $(@D) $(addprefix -r ,$^)
	$(BIN)/pip download --quiet --disable-pip-version-check -d $(@D) hatchling
	@touch $@
