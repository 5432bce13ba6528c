<script setup lang="ts">
import { ArrowDown, ArrowUp } from '@lucide/vue'
import { t } from '../app/i18n'

export interface Sorting {
  term: string
  order: 'ascending' | 'descending'
}

defineProps<{ terms: string[]; isSortable?: boolean }>()
const sorting = defineModel<Sorting>('sorting')

function sortBy(term: string): void {
  const isTurned = sorting.value?.term === term && sorting.value.order === 'ascending'
  sorting.value = { term, order: isTurned ? 'descending' : 'ascending' }
}
</script>

<template>
  <thead>
    <tr>
      <slot />
      <th v-for="term in terms" :key="term" :aria-sort="sorting?.term === term ? sorting.order : undefined">
        <button v-if="isSortable" @click="sortBy(term)">
          {{ t(`terms.${term}`) }}
          <component
            :is="sorting.order === 'ascending' ? ArrowUp : ArrowDown"
            v-if="sorting?.term === term"
          />
        </button>
        <template v-else>{{ t(`terms.${term}`) }}</template>
      </th>
    </tr>
  </thead>
</template>

<style scoped>
button {
  all: unset;
  display: inline-flex;
  align-items: center;
  gap: 2px;
  cursor: pointer;
}
button:is(:hover, :focus-visible) {
  color: var(--text);
  text-decoration: underline;
}
</style>
