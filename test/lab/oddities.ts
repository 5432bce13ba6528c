// What makes a test machine awkward, mostly as shell lines for its `atBoot`.
import { chmodSync } from 'node:fs'

/** `program` takes the place of whatever `name` leads to. */
export const replacing = (name, program) => `mount --bind ${program} "$(readlink -f ${name})"`

export const NOEXEC_TMP =
  'for each in /tmp /var/tmp; do mount --bind $each $each; mount -o remount,bind,noexec $each; done'

/** No other program is left, not even bash. */
export const ONLY_BUSYBOX = `
mkdir /run/bin && cp /bin/busybox /run/bin/
busybox --list | perl -lne 'symlink "busybox", "/run/bin/$_"'
mount --bind /run/bin /usr/bin
hash -r`

/** Decimal commas, and messages in German where the host has them. */
export const GERMAN = {
  atBoot: 'mkdir /run/locales && localedef -i de_DE -f ISO-8859-1 /run/locales/de_DE',
  sshd: 'SetEnv PATH=/usr/bin:/bin LOCPATH=/run/locales LANG=de_DE LC_ALL=de_DE LANGUAGE=de',
}

/** Prints on both outputs, and ends neither with a newline. Every shell reads it alike. */
export const CHATTER = `echo Welcome to the lab\nsh -c 'printf "quota: 97%% full" >&2'\nprintf 'no newline'\n`

/** From the moment that the machine has a file `trigger`, `program` runs `line` first. */
export function sabotage(machine, program, line) {
  machine.write(
    `bin/${program}`,
    `#!/bin/sh\n[ ! -e ~/trigger ] || { ${line}; }\nexec /usr/bin/${program} "$@"\n`,
  )
  chmodSync(machine.path(`bin/${program}`), 0o755)
}
