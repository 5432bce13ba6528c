import { expect, test } from 'vitest'
import { parseTarget } from '../../src-main/model/onboarding'
import { parseTargetList } from '../../src-main/model/target-list'

const PLAIN = ['gpu01', 'gpu02']
const FULL = ['ada@gpu01:2222', 'gpu02']

test.each([
  ['Host\tUser\tPort\ngpu01\tada\t2222\ngpu02\t\t', FULL],
  ['\uFEFF"Port","Host name","Notes","User"\r2222,gpu01,new one,ada\r,gpu02,,\r,,,\r', FULL],
  ['| Node | User | Port |\n|---|---|---|\n| gpu01 | ada | 2222 |\n| gpu02 | | |', FULL],
  ['NAME   IP        GPUS\ngpu01  10.0.0.1  8', ['10.0.0.1']],
  ['Hostname\ngpu01\ngpu02', PLAIN],
  ['127.0.0.1 localhost\n10.0.0.1\tgpu01 gpu01.lab\n::1 ip6-localhost\nff02::1 all\n10.0.0.2 gpu02', PLAIN],
  ['[gpus]\ngpu[01:02]\n[gpus:vars]\nansible_user=ada\n[lab:children]\ngpus', PLAIN],
  ['1. gpu01\r2) gpu02\u200b\r- gpu01', PLAIN],
  ['gpu01 gpu02\ncpu1, cpu2', [...PLAIN, 'cpu1', 'cpu2']],
  ['desk gpu01 ada@10.0.0.1', ['desk', 'gpu01', 'ada@10.0.0.1']],
  ['[::1]:22\n[2001::1]', ['[::1]:22', '[2001::1]']],
  ['ssh -J a,b gpu01\n-l ada gpu02', ['ssh -J a,b gpu01', '-l ada gpu02']],
])('the list %j is read as it was meant', (text, targets) => expect(parseTargetList(text)).toEqual(targets))

test.each([
  ['gpu01 2222', 1, 'number'],
  ['# lab\r\rgpu01,ada,22', 3, 'number'],
  ['gpu01\tada\ngpu02\tbo', 1, 'columns'],
  ['desk\n10.0.0.1 gpu01', 2, 'columns'],
  ['Host User\ngpu01 ada\ngpu02', 3, 'columns'],
  ['Host desk\n HostName 10.0.0.1', 2, 'columns'],
  ['server\ngpu01', 1, 'heading'],
  ['gpu01\ngpu02 slots=4', 2, 'word'],
])('the list %j is refused with its line', (text, line, why) =>
  expect(() => parseTargetList(text)).toThrow(new RegExp(`^unclearLine {"line":${line},.*"why":"${why}"`)),
)

test('an ssh line gives its user, port, key and jump hosts, and no other option', () => {
  expect(parseTarget('ssh -X -i "~/my key" -J a,b gpu3 -lada -p 23')).toEqual({
    ...{ host: 'gpu3', user: 'ada', port: 23 },
    ...{ keyFile: '~/my key', jumps: 'a,b' },
  })
  expect(() => parseTarget('ssh -o ProxyCommand=x gpu3')).toThrow('sshOption')
  expect(() => parseTarget('ssh -i key.pem gpu3')).toThrow('relativeKeyFile')
  for (const text of ['-l -x gpu3', '-l "a;b" gpu3', 'a/-x', 'a[$b]', 'ada@-x', 'gpu3 reboot'])
    expect(() => parseTarget(text), text).toThrow('badTarget')
})
