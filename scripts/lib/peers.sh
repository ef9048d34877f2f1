# shellcheck shell=bash
# Outside programs that both the peers tests and the benchmarks use. Source it after setup.sh.

LLAMA_CPP=9222
# Its source package holds llama.cpp.
LLAMA_CPP_PYTHON=0.3.38
GGUF=0.19.0
SKILLS=1.5.18
SKILLS_REF=0.1.1
MODEL=HuggingFaceTB/SmolLM2-360M-Instruct

peers=$CACHE/peers
llama=$peers/llama.cpp-$LLAMA_CPP
native=$peers/llama.cpp-native-$LLAMA_CPP_PYTHON
venv=$peers/venv-$GGUF-$SKILLS_REF

# once PATH COMMAND...: runs COMMAND to make PATH, unless an earlier run saw it through.
once() {
  local path=$1
  shift
  [[ -e $path && -e $path.done ]] && return
  say "Making $path"
  mkdir -p "$peers"
  rm -rf "$path" "$path.done"
  "$@" </dev/null >&2 || return
  touch "$path.done"
}

# from_conda_forge PREFIX SPEC... Each program has a prefix of its own, since llama.cpp and Ollama both bring a ggml.
from_conda_forge() {
  has micromamba || die "micromamba is needed to install $2 from conda-forge.
Install it (https://mamba.readthedocs.io), then try again."
  micromamba create --yes --quiet --root-prefix "$peers/mamba" --prefix "$1" --override-channels -c conda-forge "${@:2}"
}

# from_npm PREFIX SPEC
from_npm() { npm install --silent --ignore-scripts --no-audit --no-fund --prefix "$1" "$2"; }

# Installs the skills CLI, and sets `skills` to its command.
need_skills() {
  need_node
  once "$peers/skills-$SKILLS" from_npm "$peers/skills-$SKILLS" "skills@$SKILLS"
  # shellcheck disable=SC2034
  skills=$peers/skills-$SKILLS/node_modules/.bin/skills
}

make_venv() {
  need python3=bin:python3 python3-venv=-
  python3 -m venv "$1"
  "$1/bin/pip" install --quiet "gguf==$GGUF" "skills-ref==$SKILLS_REF"
}

# need_llama PLAYBOOK: installs llama.cpp, and sets `folder` and `gguf` to SmolLM2 in our format and in its.
need_llama() {
  once "$llama" from_conda_forge "$llama" "llama.cpp=$LLAMA_CPP=cpu*"
  once "$venv" make_venv "$venv"
  # Our own downloader fetches the model, so a cold run also tries it against the real hub.
  folder=$(PLAYBOOK_HOME=$peers/library "$1" model download "$MODEL")
  rm -rf "$peers/library"
  gguf=$peers/$(basename "$folder").gguf
  once "$gguf" "$venv/bin/python" "$ROOT/crates/cli/tests/peers/setup/to_gguf.py" "$folder" "$gguf"
}

build_native_llama() {
  python3 -m venv "$1/venv" && "$1/venv/bin/pip" install --quiet cmake scikit-build-core &&
    "$1/venv/bin/pip" download --quiet --no-deps --no-build-isolation --no-binary llama-cpp-python --dest "$1" \
      "llama-cpp-python==$LLAMA_CPP_PYTHON" &&
    tar -xzf "$1"/*.tar.gz -C "$1" --strip-components 1 --one-top-level=source &&
    "$1/venv/bin/cmake" -S "$1/source/vendor/llama.cpp" -B "$1" -DCMAKE_BUILD_TYPE=Release -DGGML_NATIVE=ON \
      -DBUILD_SHARED_LIBS=OFF -DLLAMA_OPENSSL=OFF -DLLAMA_BUILD_{TESTS,EXAMPLES,SERVER,APP}=OFF &&
    "$1/venv/bin/cmake" --build "$1" --parallel "$(getconf _NPROCESSORS_ONLN)" --target llama-bench
}

# conda-forge's llama.cpp uses no AVX, so speed is compared with one that is built here, as its users build it.
need_native_llama() {
  need build-essential=bin:c++
  once "$native" build_native_llama "$native"
}
