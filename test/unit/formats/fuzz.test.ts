import fc from 'fast-check'
import { expect, test } from 'vitest'
import { importHadoop } from '../../../src-main/formats/hadoop'
import { planProblems } from '../../../src-main/model/queues/problems'
import { seeded } from '../../lab/seeded'
import { capacityXml, fairXml, fractionsOf, refusalOf } from './support'

const FILES = {
  capacity: capacityXml({
    ...{ 'root.queues': 'a,b', 'root.a.capacity': 30, 'root.b.capacity': 70, 'root.b.maximum-capacity': 80 },
    ...{ 'root.a.user-limit-factor': 2, 'root.a.maximum-applications': 10, 'root.a.priority': 1 },
    ...{ 'root.a.maximum-application-lifetime': 60, 'root.b.maximum-allocation': 'memory=4096,vcores=2' },
    ...{ 'root.b.acl_submit_applications': 'ann bio', 'queue-mappings': 'u:%user:a,g:bio:b' },
  }),
  hadoop1: capacityXml({
    'mapred.queue.names': 'a,b',
    'mapred.capacity-scheduler.queue.a.capacity': 40,
    'mapred.capacity-scheduler.queue.b.minimum-user-limit-percent': 25,
  }),
  fair: fairXml(`<queue name="a"><weight>2</weight><minResources>1024 mb, 1 vcores</minResources>
    <maxResources>50% memory, 50% cpu</maxResources><maxRunningApps>5</maxRunningApps>
    <queue name="b"><fairSharePreemptionTimeout>30</fairSharePreemptionTimeout></queue></queue>
    <user name="ann"><maxRunningApps>3</maxRunningApps></user>
    <queuePlacementPolicy><rule name="specified"/><rule name="default" queue="a.b"/></queuePlacementPolicy>`),
}

const junk = fc.oneof(
  fc.constantFrom(
    '<',
    '>',
    '</',
    '/>',
    '"',
    '&',
    '&#0;',
    '&#x110000;',
    '<!--',
    '<![CDATA[',
    '<?xml ',
    '<!DOCTYPE a [',
    ' xmlns:a="b" ',
    'a:',
    '\0',
    '\ud800',
  ),
  fc.constantFrom(
    '',
    '0',
    '-1',
    '-5',
    '1e99',
    '1e-99',
    '9'.repeat(400),
    'NaN',
    'Infinity',
    '__proto__',
    'constructor',
    '${a}',
    '2w',
    '[memory=1]',
  ),
  fc.string({ unit: 'binary' }),
)
const PARTS = {
  number: /\d+/g,
  word: /[\w-]+/g,
  tag: /<[^>]*>/g,
  element: /<(\w+)[^>]*>.*?<\/\1>/g,
  sign: /\W/g,
}
const edit = fc.tuple(
  fc.constantFrom('number', ...Object.keys(PARTS)),
  fc.noBias(fc.nat()),
  fc.option(junk, { freq: 3 }),
)

/** Replaces one part with junk or, without any, with another part of its kind. */
function apply(xml, [kind, at, text]) {
  const parts = [...xml.matchAll(PARTS[kind])]
  const { index = 0, 0: old = '' } = parts[at % parts.length] ?? {}
  return xml.slice(0, index) + (text ?? parts[(at >> 8) % parts.length]?.[0]) + xml.slice(index + old.length)
}

test.for(Object.keys(FILES))(
  'a %s file with damaged markup gives a refusal in words, or a sound plan',
  (format) => {
    expect(importHadoop(FILES[format]).format).toBe(format)
    const survives = (edits) => {
      const xml = edits.reduce(apply, FILES[format])
      const refusal = refusalOf(xml)
      if (refusal) return void expect(refusal.words.length).toBeLessThan(2000)
      const { plan } = importHadoop(xml)
      expect(planProblems(plan)).toEqual([])
      JSON.stringify([plan, fractionsOf(plan)], (key, value) => {
        if (typeof value === 'number')
          expect(Math.abs(value), key).toBeLessThanOrEqual(Number.MAX_SAFE_INTEGER)
        return value
      })
    }
    fc.assert(fc.property(fc.array(edit, { minLength: 1, maxLength: 3 }), survives), seeded(600))
  },
)
