# Each target sets up .venv as far as it needs. PYTHON=... chooses the interpreter.

BIN := .venv/bin
PYTHONS := python3 python3.14 python3.13 python3.12 python3.11 python
PYTHON ?= $(shell for python in $(PYTHONS); do \
	$$python -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null \
	&& echo $$python && break; done)

# Make supplies a CC of its own, which says nothing about what is installed.
USER_CC := $(if $(filter default,$(origin CC)),,$(CC))
COMPILER := $(if $(USER_CC)$(shell command -v clang || command -v gcc),,.venv/has-zig)

C_FILES = $(shell find runtime tests -name '*.[ch]')

# For the steps of .github/workflows/headers.yml.
export TARGET := B-233
BUDGET := 120
OPS :=
ARCHITECTURES := x86-64 arm
HOST_ARCHITECTURE = $(if $(filter arm64 aarch64,$(shell uname -m)),arm,x86-64)
ARCHITECTURE = $(HOST_ARCHITECTURE)
HEADERS := $(ARCHITECTURES) all
BUILD := build

ACTIONLINT := .venv/tools/bin/actionlint
VALGRIND := .venv/valgrind/bin/valgrind
ISAL := $(CURDIR)/.venv/isa-l

# For the shipped plans. A curve's plan also serves the other targets over its field.
FIELDS := 0x13 0x11b 0x11d 12,3,0 0x201b 0x1100b gf2_32 gf2_64 128,7,2,1,0 128,127,126,121,0
TUNED := $(FIELDS) sect163r2 sect233r1 curve2251 sect283r1 sect409r1 sect571r1 gls254 koblitz4_149
# These have methods and costs of their own, but need no estimates.
KOBLITZ := sect163k1 sect233k1 sect283k1 sect409k1 sect571k1
GENUS2 := $(foreach model,generic kummer bk,$(model)_p61 $(model)_mont $(model)_nist)
CPU = $(shell $(BIN)/python -c 'import archspec.cpu; print(archspec.cpu.host())')
# Copies the plan in $(BUILD)/shipped to a folder, under its target's name and a field's exponents.
SHIP = $(BIN)/python -c 'import json, shutil, sys; plan, folder = sys.argv[1:]; \
	target = json.load(open(plan))["target"]; \
	terms = target["modulus"][1:-1] if target["name"].startswith("gf2_") else []; \
	shutil.copy(plan, "%s/%s.json" % (folder, "-".join([target["name"], *map(str, terms)])))' \
	$(BUILD)/shipped/plan.json

RELEASED := 1c889e5

.PHONY: against-release run test test-full lint lint-workflows valgrind plan merged-plan headers strategies model estimates results results/small.txt results/rows.txt results/formulas.txt figures

run: .venv/has-package $(COMPILER)
	$(BIN)/gen-tune tune B-233 -o out

test: .venv/has-test $(COMPILER)
	$(BIN)/pytest -n auto --dist loadgroup

test-full: .venv/has-test .venv/has-bench $(COMPILER)
	$(BIN)/pytest -n auto --dist loadgroup -m 'full or not full'

lint: .venv/has-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	clang-format --dry-run -Werror $(C_FILES)
	PATH="$(CURDIR)/$(BIN):$$PATH" .ci/tidy

lint-workflows: $(ACTIONLINT)
	$(ACTIONLINT) .github/workflows/*.yml

# Debian 12's cannot decode all that clang emits. Put this one's folder first in PATH.
valgrind: $(VALGRIND)

# Another architecture than this machine's cannot be timed, so its plan is estimated.
plan: .venv/has-package $(COMPILER)
	$(BIN)/gen-tune tune "$$TARGET" --isa $(ARCHITECTURE) $(OPS:%=--ops %) \
		-o $(BUILD)/tuned/$(ARCHITECTURE) \
		$(if $(filter $(HOST_ARCHITECTURE),$(ARCHITECTURE)),--budget $(BUDGET),--estimate)

merged-plan: .venv/has-package
	$(BIN)/gen-tune merge $(ARCHITECTURES:%=$(BUILD)/tuned/%/plan.json) -o $(BUILD)/plan.json

headers: merged-plan $(COMPILER)
	set -e; for isa in $(HEADERS); do \
		$(BIN)/gen-tune emit $(BUILD)/plan.json --isa $$isa --single-header -o $(BUILD)/headers/$$isa; \
		$(BIN)/gen-tune check --strict $(BUILD)/headers/$$isa; \
	done

strategies: .venv/has-package $(if $(CORE),.venv/has-simulate) $(COMPILER)
	mkdir -p strategies/$(CPU)
	set -e; for target in $(TUNED) $(KOBLITZ) $(GENUS2); do \
		$(BIN)/gen-tune tune $$target --budget $(BUDGET) $(CORE:%=--simulate %) --force \
			-o $(BUILD)/shipped; \
		$(SHIP) strategies/$(CPU); \
	done

# For a simulated core, as in `make strategies CORE=rv64`.
ifdef CORE
CPU := $(CORE)
TUNED := gls254 sect163r2 sect233r1 sect283r1
KOBLITZ := sect163k1 sect233k1 sect283k1
GENUS2 :=
endif
# Its plans also serve larger Arm cores, so it has only the one that the papers measure there.
ifeq ($(CORE),cortex-a55)
TUNED := gls254
KOBLITZ :=
endif

# Alternate degrees are held out of the fit, to judge it.
MODEL_ISA := avx2
MODELLED := 71 97 131 173 199 241 277 337 431 523

model: .venv/has-package .venv/has-bench $(COMPILER)
	set -e; for m in $(MODELLED); do \
		$(BIN)/gen-tune tune gf2_$$m --kernels bitsliced-$(MODEL_ISA) --ops block_mul --budget 45 \
			--force -o $(BUILD)/model/$$m; \
	done
	$(BIN)/python benchmarks/fit_model.py bitsliced-$(MODEL_ISA) $(MODELLED:%=$(BUILD)/model/%)

estimates: .venv/has-package
	mkdir -p strategies/estimated
	set -e; for target in $(TUNED); do \
		$(BIN)/gen-tune tune $$target --estimate --isa avx512,arm,webassembly --force \
			-o $(BUILD)/shipped; \
		$(SHIP) strategies/estimated; \
	done

# The curves of Table 3 in "Batch Binary Weierstrass".
PROVIDED := sect113r1 sect113r2 sect131r1 sect131r2 c2pnb163v1 c2pnb163v2 c2pnb163v3 sect163r1 \
	sect163r2 c2tnb191v1 c2tnb191v2 c2tnb191v3 sect193r1 sect193r2 sect233r1 c2tnb239v1 c2tnb239v2 \
	c2tnb239v3 curve2251 sect283r1 c2tnb359v1 sect409r1 c2tnb431r1 sect571r1

# Each file opens with its command; each table names the CPU and the compiler.
RECORD = record() { file=$$1; shift; { echo "gen-tune bench $$*"; echo; \
	$(BIN)/gen-tune bench "$$@"; } >$(BUILD)/result && mv $(BUILD)/result results/$$file; }; record

KEPT_COMPARISON := compare.json compare_overview.svg compare_public_key.svg compare_ecdh.svg
KEPT_SWEEP := sweep.json sweep.csv sweep_log.svg sweep_linear.svg

results: .venv/has-package .venv/has-bench $(COMPILER)
	mkdir -p $(BUILD)
	$(RECORD) curves.txt B-163 B-233 curve2251 B-283 B-409 B-571 --isa avx2 --seconds 20
	$(RECORD) gls254.txt gls254 --isa avx2 --backend clmul --seconds 20
	$(RECORD) koblitz.txt K-163 K-233 K-283 K-409 K-571 koblitz4_149 --isa avx2 --seconds 12
	$(RECORD) genus2.txt $(GENUS2) --seconds 4
	$(RECORD) routing.txt B-233 --routing --scaling --seconds 15
	$(RECORD) fields.txt gf2_8 12,3,0 13,4,3,1,0 gf2_24 gf2_32 gf2_40 gf2_64 gf2_127 --isa avx2 --seconds 3
	$(RECORD) routing-small.txt gf2_13 gf2_32 --routing --seconds 3
	set -e; set -- benchmarks/against_gcc.py B-233 K-283 gls254; \
		{ echo python "$$@"; echo; $(BIN)/python "$$@"; } >$(BUILD)/result; mv $(BUILD)/result results/gcc.txt
	{ echo python -m gentune.api.benchmark; echo; $(BIN)/python -m gentune.api.benchmark; } \
		>$(BUILD)/result && mv $(BUILD)/result results/python.txt
	set -e; set -- provider $(PROVIDED) --backend clmul -o $(BUILD)/provider --bench --seconds 45; \
		$(BIN)/gen-tune "$$@" >$(BUILD)/result; \
		{ echo gen-tune "$$@"; echo; sed -n '/^On /,$$p' $(BUILD)/result; } >results/provider.txt
	rm -rf $(BUILD)/sweep
	$(BIN)/gen-tune compare nist -o $(BUILD)/nist
	$(BIN)/gen-tune sweep 8 16 32 40 60..600 --step 90 --budget 22 -o $(BUILD)/sweep
	cp $(KEPT_COMPARISON:%=$(BUILD)/nist/%) results/nist
	cp $(KEPT_SWEEP:%=$(BUILD)/sweep/%) results/sweep
	set -e; for field in gf2_63 gf2_127; do \
		for options in "$$field --budget 30" "$(BUILD)/search/plan.json --exhaustive"; do \
			set -- tune $$options --backend bitsliced --isa avx2 --force -o $(BUILD)/search; \
			echo gen-tune "$$@"; $(BIN)/gen-tune "$$@" 2>&1 | grep '^tuning'; \
			grep -E '^kernel|^bitsliced-avx2,block_mul,' $(BUILD)/search/ranking.csv; echo; \
		done; \
	done >$(BUILD)/result && mv $(BUILD)/result results/search.txt
	$(MAKE) results/small.txt results/rows.txt results/formulas.txt figures

results/formulas.txt: .venv/has-package $(COMPILER)
	mkdir -p $(BUILD)
	{ echo python benchmarks/formulas.py; echo; $(BIN)/python benchmarks/formulas.py; } \
		>$(BUILD)/result && mv $(BUILD)/result $@

results/small.txt: .venv/has-simulate
	mkdir -p $(BUILD)
	{ echo python benchmarks/small_cores.py; echo; $(BIN)/python benchmarks/small_cores.py; } \
		>$(BUILD)/result && mv $(BUILD)/result $@

figures: .venv/has-package
	$(BIN)/python benchmarks/figures.py

results/rows.txt: .venv/has-bench $(ISAL) $(BUILD)/released/bin/gen-tune
	{ echo make $@; echo; CPATH=$(ISAL)/include LIBRARY_PATH=$(ISAL)/only LD_LIBRARY_PATH=$(ISAL)/only \
		$(BIN)/python benchmarks/rows.py $(BUILD)/released/bin/python; } >$(BUILD)/result
	mv $(BUILD)/result $@

$(BUILD)/released/bin/gen-tune:
	rm -rf $(BUILD)/released && mkdir -p $(BUILD)/released/source
	git archive $(RELEASED) | tar -x -C $(BUILD)/released/source
	$(PYTHON) -m venv $(BUILD)/released
	$(BUILD)/released/bin/pip install --quiet --disable-pip-version-check $(BUILD)/released/source

against-release: .venv/has-package $(BUILD)/released/bin/gen-tune
	{ echo make against-release; echo; $(BIN)/python benchmarks/against_release.py \
		$(BUILD)/released/bin/python; } >$(BUILD)/result && mv $(BUILD)/result results/release.txt

$(ACTIONLINT): | $(BIN)/pip
	if command -v micromamba >/dev/null; then \
		micromamba create --quiet --yes --prefix "$(CURDIR)/.venv/tools" -c conda-forge actionlint; \
	else \
		GOBIN="$(CURDIR)/$(@D)" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.7; \
	fi

$(VALGRIND): | $(BIN)/pip
	micromamba create --quiet --yes --prefix "$(CURDIR)/.venv/valgrind" -c conda-forge valgrind

# Debian's is much slower. `only` has its library without conda's others.
$(ISAL): | $(BIN)/pip
	micromamba create --quiet --yes --prefix "$@" -c conda-forge isa-l
	mkdir "$@/only" && cp -a "$@"/lib/libisal* "$@/only"

# pip arrives last, so a half-made environment is made again.
$(BIN)/pip:
	$(if $(PYTHON),,$(error gen-tune needs Python 3.11 or later; install it, or set PYTHON))
	$(PYTHON) -m venv .venv

.venv/has-package: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable .
	@touch $@

.venv/has-bench .venv/has-test .venv/has-lint .venv/has-simulate .venv/has-zig: .venv/has-%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable '.[$*]'
	@touch $@

# Two runs of pip must not share the environment.
.NOTPARALLEL:
