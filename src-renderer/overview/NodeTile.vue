<script setup lang="ts">
import { computed } from 'vue'
import { RouterLink } from 'vue-router'
import type { NodeView } from '../../src-main/contract/views'
import { shortModel } from '../../src-main/model/gpu'
import { NEEDS_THE_ADMIN } from '../../src-main/model/node-notices'
import { say, t } from '../app/i18n'
import ReadingAge from '../nodes/ReadingAge.vue'
import MemberName from '../parts/MemberName.vue'
import RoomBar from '../parts/RoomBar.vue'
import StateBadge from '../parts/StateBadge.vue'
import CardChip from './CardChip.vue'

const { node } = defineProps<{ node: NodeView }>()
const models = computed(() => [...new Set(node.cards.map(({ model }) => shortModel(model)))].join(', '))
const outsider = computed(() =>
  node.outside.cpuMilli + node.outside.memoryMiB > 0 ? node.reading?.holders[0] : undefined,
)
</script>

<template>
  <article class="panel" :aria-label="node.name">
    <div class="row">
      <RouterLink :to="{ name: 'node', params: { name: node.name } }" class="grow clip">
        <strong>{{ node.name }}</strong>
      </RouterLink>
      <span :title="node.problem ? say(node.problem) : undefined"><StateBadge :state="node.state" /></span>
    </div>
    <small v-if="node.problem && NEEDS_THE_ADMIN.includes(node.problem.code)">{{ say(node.problem) }}</small>
    <RoomBar :room="node" kind="cpuMilli" />
    <RoomBar :room="node" kind="memoryMiB" />
    <small v-if="node.holders.length > 0 || outsider" class="row wrap names">
      <MemberName v-for="{ member } in node.holders" :key="member" :name="member" />
      <span v-if="outsider"
        ><span class="swatch outside" /> {{ t('cards.outsideBy', { accounts: outsider.account }) }}</span
      >
    </small>
    <template v-if="node.cards.length > 0">
      <small class="muted clip">{{ models }}</small>
      <ul :aria-label="t('terms.gpus')">
        <CardChip v-for="card in node.cards" :key="card.uuid" :card="card" />
      </ul>
    </template>
    <ReadingAge :at="node.reading?.at" />
  </article>
</template>

<style scoped>
article {
  display: grid;
  grid-template-columns: minmax(0, 1fr);
  align-content: start;
  gap: 6px;
}
.names {
  gap: 0 10px;
}
ul {
  display: grid;
  grid-template-columns: repeat(2, minmax(0, 1fr));
  gap: 4px;
  padding: 0;
  list-style: none;
}
</style>
