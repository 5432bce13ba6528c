# Probes for what jobs require of a node.

# Arguments: paths. Prints each one's number and the status of its test. One on a dead network disk does not hold up the rest.
probe_paths() {
  number=0
  for path; do
    timeout -s KILL 3 test -e "$path"
    echo "$number $?"
    number=$((number + 1))
  done
}

# Arguments: the folder of an environment, of an installation, or of several environments.
print_environments() {
  for prefix in "$1" "$1"/envs/* "$1"/*; do
    [ -d "$prefix/conda-meta" ] || continue
    if [ -s "$prefix/etc/profile.d/conda.sh" ]; then echo "installation $prefix"; else echo "environment $prefix"; fi
  done
}

# A login without a terminal never reaches conda's lines in .bashrc, so conda cannot simply be asked.
probe_conda() {
  {
    sed -n "s|.*[\"'=]\(/[^\"']*\)/etc/profile.d/conda.sh.*|\1|p; s|.*MAMBA_ROOT_PREFIX=[\"']*\(/[^\"';]*\).*|\1|p" \
      "$HOME/.bashrc" "$HOME/.bash_profile" "$HOME/.profile" "$HOME/.zshrc"
    conda=$(command -v conda) && conda=$(readlink -f "$conda") && echo "${conda%/*/conda}"
    for parent in "$HOME" "$HOME/.local/share" "$HOME/opt" /opt /usr/local; do
      for folder in "$parent"/*conda* "$parent"/*forge* "$parent"/*mamba*; do echo "$folder"; done
    done
    echo "$HOME/.conda"
    sed -n "s|^ *- *[\"']*\([~/][^\"']*\).*|\1|p" "$HOME/.condarc"
    cat "$HOME/.conda/environments.txt"
  } 2>/dev/null | while IFS= read -r folder; do
    case $folder in
    /*) print_environments "$folder" ;;
    \~/*) print_environments "$HOME${folder#?}" ;;
    esac
  done
}
