<script setup lang="ts">
import { computed } from 'vue'
import { known } from '../../../src-main/model/known'
import { DEFAULTS, newQueue } from '../../../src-main/model/queues/config'
import {
  isUnchanged,
  planDifferences,
  settingDifferences,
  type Difference,
} from '../../../src-main/model/queues/differences'
import { amountsOf, resolveShares } from '../../../src-main/model/queues/shares'
import { listQueues } from '../../../src-main/model/queues/tree'
import { formatResources } from '../../../src-main/model/units'
import { useAction } from '../../app/action'
import { t } from '../../app/i18n'
import { lab } from '../../app/lab'
import ActionForm from '../../parts/ActionForm.vue'
import ModalDialog from '../../parts/ModalDialog.vue'
import { formatPercent, useQueues } from '../context'
import { LAB_CODECS, QUEUE_CODECS, type Codec } from '../settings/codecs'

const MOST_SHOWN = 200
const { shown, basedOn, queues, fractions, label, total, closeReview, discard } = useQueues()
const action = useAction()
const differences = computed(() => planDifferences(basedOn.value.plan, shown.value.plan))

function inWords({ key, from, to }: Difference): string {
  const codec = known(({ ...QUEUE_CODECS, ...LAB_CODECS } as Record<string, Codec<unknown>>)[key])
  const format = (value: unknown) =>
    value === undefined ? t(key in DEFAULTS ? 'queues.inherited' : 'queues.unset') : codec.format(value)
  return `${t(`queueSettings.${key}`)}: ${format(from)} → ${format(to)}`
}

/** Each queue that is edited, or whose share moves because another is. */
const entries = computed(() => {
  const { added, removed, changed, lab: labChanges } = differences.value
  const old = resolveShares(known(listQueues(basedOn.value.plan.root)[0]), label.value, total.value)
  const before = new Map(
    [...old].map(([{ path }, { guarantee }]) => [path, formatPercent(guarantee.memoryMiB)]),
  )
  const [isNew, settings] = [new Set(added), new Map(changed.map((entry) => [entry.path, entry.settings]))]

  const ofQueues = queues.value.map((queue) => {
    const { guarantee } = known(fractions.value.get(queue))
    const share = {
      from: before.get(queue.path),
      to: formatPercent(guarantee.memoryMiB),
      amount: formatResources(amountsOf(guarantee, total.value)),
    }
    const shareLine =
      share.from === share.to ? [] : [t(isNew.has(queue.path) ? 'queues.added' : 'queues.shareMoves', share)]
    const { config, path } = queue
    const own = isNew.has(path)
      ? settingDifferences(newQueue(config.name, config.guarantee), config, 'children')
      : settings.get(path)
    return { name: path, lines: [...shareLine, ...(own ?? []).map(inWords)] }
  })
  const gone = removed.map((name) => ({ name, lines: [t('queues.deleted')] }))
  return [...gone, { name: t('queues.wholeLab'), lines: labChanges.map(inWords) }, ...ofQueues].filter(
    ({ lines }) => lines.length > 0,
  )
})

async function apply(): Promise<void> {
  await lab.call('queues.apply', { plan: shown.value.plan, basedOn: basedOn.value.revision })
  closeReview(true)
  discard()
}
</script>

<template>
  <ModalDialog :title="t('queues.reviewTitle')" @close="closeReview(false)">
    <ActionForm :action="action" :work="apply">
      <p class="muted">{{ t(isUnchanged(differences) ? 'queues.noChange' : 'queues.reviewLead') }}</p>
      <dl class="stack scrolls">
        <div v-for="{ name, lines } in entries.slice(0, MOST_SHOWN)" :key="name">
          <dt>
            <strong>{{ name }}</strong>
          </dt>
          <dd v-for="line in lines" :key="line">{{ line }}</dd>
        </div>
        <p v-if="entries.length > MOST_SHOWN" class="muted">
          {{ t('queues.andMore', entries.length - MOST_SHOWN) }}
        </p>
      </dl>
      <template #buttons>
        <button class="primary" :disabled="action.busy">{{ t('queues.apply') }}</button>
        <button type="button" @click="closeReview(true)">{{ t('queues.keepEditing') }}</button>
        <button type="button" @click="closeReview(false)">{{ t('app.cancel') }}</button>
      </template>
    </ActionForm>
  </ModalDialog>
</template>
