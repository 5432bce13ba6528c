<script setup lang="ts">
import { computed } from 'vue'
import type { CardView } from '../../src-main/contract/views'
import { shortModel } from '../../src-main/model/gpu'
import { say, t } from '../app/i18n'
import { colourOf } from '../parts/holder-colours'

const { card } = defineProps<{ card: CardView }>()
const computing = computed(() => card.outside.filter(({ display }) => !display))
const width = (memoryMiB: number | null) => `${(100 * (memoryMiB ?? card.memoryMiB)) / card.memoryMiB}%`

const holder = computed(() => {
  if (card.state === 'booked') return [...new Set(card.holders.map(({ member }) => member))].join(', ')
  const accounts = [...new Set(computing.value.flatMap(({ account }) => account ?? []))]
  if (card.state === 'outside' && accounts.length > 0)
    return t('cards.outsideBy', { accounts: accounts.join(', ') })
  return t(`cards.states.${card.partitioned ? 'partitioned' : card.state}`)
})
const details = computed(() =>
  [
    t('cards.named', { index: card.index, model: shortModel(card.model) }),
    holder.value,
    card.problem && say(card.problem),
  ]
    .filter(Boolean)
    .join('\n'),
)
</script>

<template>
  <li :class="card.state" :title="details">
    <div class="clip">
      <span class="muted">{{ card.index }}</span> {{ holder }}
    </div>
    <div class="bar">
      <span
        v-for="({ member, memoryMiB }, index) in card.holders"
        :key="index"
        :style="{ width: width(memoryMiB), background: colourOf(member) }"
      />
      <span v-if="card.state === 'outside'" class="outside whole" />
    </div>
  </li>
</template>

<style scoped>
li {
  padding: 3px 6px 5px;
  border: 1px solid var(--line);
  border-radius: 5px;
  background: none;
  font-size: 12px;
}
.bar {
  height: 5px;
}
.whole {
  width: 100%;
}
li.free {
  color: var(--good);
}
li.unusable,
li.closed {
  border-style: dashed;
  border-color: var(--edge);
  color: var(--muted);
}
</style>
