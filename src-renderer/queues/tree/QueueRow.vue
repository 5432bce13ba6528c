<script setup lang="ts">
import { CircleStop } from '@lucide/vue'
import { computed } from 'vue'
import { known } from '../../../src-main/model/known'
import { Refusal } from '../../../src-main/model/notices'
import type { Share } from '../../../src-main/model/queues/config'
import { renameQueue, setShare } from '../../../src-main/model/queues/edits'
import { formatMeasure, parseGuarantee, parseMaximum } from '../../../src-main/model/queues/notation'
import { shareField } from '../../../src-main/model/queues/problems'
import { amountsOf, shareIn } from '../../../src-main/model/queues/shares'
import { stoppedBy, type Queue } from '../../../src-main/model/queues/tree'
import { formatResources } from '../../../src-main/model/units'
import { t } from '../../app/i18n'
import { formatPercent, useQueues } from '../context'
import ParsedInput from '../settings/ParsedInput.vue'
import ShareBar from './ShareBar.vue'

const { queue } = defineProps<{ queue: Queue }>()
const { isEditing, selected, shown, label, fractions, total, live, problems, select, edit } = useQueues()
const PARSERS = { guarantee: parseGuarantee, maximum: parseMaximum }

const own = computed(() => known(fractions.value.get(queue)))
const share = computed(() => ({ ...shareIn(queue.config, label.value) }))
const hasProblem = (field: string) =>
  problems.value.some((problem) => problem.queue === queue.path && problem.field === field)
/** A name that is typed may pass through a sibling's, which must not make the two one queue for a moment. */
function unusedName(name: string): string {
  if (name.includes('.')) throw new Refusal('badName', { text: name })
  if (queue.parent?.children.some((other) => other !== queue && other.config.name === name))
    throw new Refusal('nameTaken', { name })
  return name
}
const rename = (name: string) => edit((plan) => renameQueue(plan, queue.config, name))
const change = (part: keyof Share, value: Share[keyof Share]) =>
  edit(() => setShare(queue.config, label.value, { [part]: value }))
</script>

<template>
  <div
    class="queue-row"
    :class="{ selected: queue === selected }"
    role="row"
    :aria-label="queue.path"
    @click="select(queue)"
    @focusin="select(queue)"
  >
    <div role="cell" :style="{ paddingLeft: `${Math.min(6, queue.lineage.length - 1) * 14}px` }">
      <ParsedInput
        v-if="isEditing && queue.parent"
        :text="queue.config.name"
        :parse="unusedName"
        :invalid="hasProblem('name')"
        :aria-label="t('terms.name')"
        @parsed="rename"
      />
      <button v-else class="name clip" :title="queue.path">{{ queue.config.name }}</button>
      <small class="row muted">
        <template v-if="stoppedBy(queue)"
          ><CircleStop class="error" />{{
            t(
              live.get(queue.path)?.runningTasks || live.get(queue.path)?.waitingTasks
                ? 'queues.finishing'
                : 'queues.stopped',
            )
          }}</template
        >
        <template v-else-if="queue.path === shown.plan.defaultQueue">{{ t('queues.isDefault') }}</template>
      </small>
    </div>
    <div v-for="(parse, part) in PARSERS" :key="part" role="cell">
      <ParsedInput
        v-if="isEditing && (queue.parent || part === 'maximum')"
        :text="formatMeasure(share[part])"
        :parse="(text): Share[keyof Share] => parse(text)"
        :invalid="hasProblem(shareField(part, label))"
        :aria-label="t(`terms.${part}`)"
        :title="t(`queues.${part}Hint`)"
        @parsed="change(part, $event)"
      />
      <div v-else class="value clip">
        {{ formatPercent(own[part].memoryMiB) }}
        <span
          v-if="queue.parent && formatMeasure(share[part]) !== formatPercent(own[part].memoryMiB)"
          class="muted"
          >{{ t('queues.setAs', { share: formatMeasure(share[part]) }) }}</span
        >
      </div>
      <small class="clip muted" :title="formatResources(amountsOf(own[part], total))">{{
        formatResources(amountsOf(own[part], total))
      }}</small>
    </div>
    <ShareBar role="cell" :fractions="own" :total="total" :holding="live.get(queue.path)" />
  </div>
</template>

<style scoped>
.queue-row {
  height: var(--row-height);
  align-content: start;
  border-top: 1px solid var(--line);
}
.queue-row > * {
  padding-top: 6px;
}
.selected {
  background: color-mix(in srgb, var(--accent) 9%, transparent);
}
.name,
.value {
  display: block;
  max-width: 100%;
  padding: 6px 0;
  border: 0;
  background: none;
}
.name {
  font-weight: 600;
}
small.clip {
  display: block;
}
small.row {
  gap: 4px;
}
</style>
