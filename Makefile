PYTHON ?= python$(shell cat .python-version)
BIN := .venv/bin
INSTALLED := .venv/installed
GENSIM := $(shell grep ^gensim== constraints.txt)
# Timings belong to one machine and its peers, so they are retaken only on request (docs/speed.md).
COMPUTED := $(filter-out speed,$(basename $(notdir $(sort $(wildcard notebooks/*.ipynb)))))

.PHONY: demo test reports wheels

# Table 3 on the bundled sample. The last line printed is the path of its page.
demo: $(INSTALLED)
	$(BIN)/arabiclab report table3_ablation

test: $(INSTALLED)
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

# The whole site: redraws the open reports from their committed numbers, and runs the lessons.
# RECOMPUTE=1 downloads and trains instead. It needs QALB, which ACCEPT_LICENCE=1 downloads.
reports: $(INSTALLED)
ifeq ($(RECOMPUTE),1)
	@test "$(ACCEPT_LICENCE)" = 1 \
		|| test "$$($(BIN)/arabiclab data | grep -cE '^(qalb|madamira) +present')" = 2 \
		|| { echo "Without QALB its committed results would be lost. Read its licence (docs/data.md)" \
			"and add ACCEPT_LICENCE=1, or run: arabiclab report --profile open --out FOLDER" >&2; exit 2; }
	$(BIN)/arabiclab data --all $(if $(filter 1,$(ACCEPT_LICENCE)),--accept-licence)
	$(BIN)/arabiclab report $(COMPUTED) --profile open
	$(BIN)/arabiclab report speed --profile open --redraw --prune
else
	$(BIN)/arabiclab report --profile open --redraw
endif
	$(BIN)/arabiclab report lessons

wheels: .venv/wheels

# fasttext is compiled here, and takes the flags of Python's own build, which may be far slower.
$(INSTALLED): pyproject.toml constraints.txt | .venv/wheels
	CXXFLAGS=-O3 $(BIN)/pip install --constraint constraints.txt --find-links .venv/wheels --editable '.[dev]'
	@touch $@

# gensim has no wheel for this Python, and the C files in its source archive are too old for it.
# Without them it generates new ones. The archive lacks the source of one module, a fuzzy search
# that we do not use, so an empty one stands in.
.venv/wheels: | $(BIN)/python3.14
	work=$$(mktemp -d) && trap 'rm -rf "$$work"' EXIT \
	&& $(BIN)/pip download --no-deps --no-binary gensim --dest "$$work" $(GENSIM) \
	&& tar -xzf "$$work"/gensim-*.tar.gz -C "$$work" --exclude '*.c' --exclude '*.cpp' --strip-components 1 \
	&& echo 'FastSS = editdist = None' > "$$work/gensim/similarities/fastss.pyx" \
	&& $(BIN)/pip wheel --no-deps --wheel-dir "$$work/wheels" "$$work" \
	&& mv "$$work/wheels" $@

$(BIN)/python3.14:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info[:2] != (3, 14))' \
		|| { echo "arabiclab needs Python 3.14: install it, or name it with make PYTHON=PATH" >&2; exit 1; }
	$(PYTHON) -m venv .venv --clear
