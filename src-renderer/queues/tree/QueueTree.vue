<script setup lang="ts">
import { useVirtualList } from '@vueuse/core'
import { computed, ref, watch } from 'vue'
import { t } from '../../app/i18n'
import { useQueues } from '../context'
import QueueRow from './QueueRow.vue'

const ROW_HEIGHT = 62
const FEW = 15
const { queues, selected, isEditing } = useQueues()
const search = ref('')
const matching = computed(() =>
  queues.value.filter((queue) => queue.path.includes(search.value.trim()) || queue === selected.value),
)
// The list makes whatever it holds deeply reactive, so it is given only positions.
const positions = computed(() => [...matching.value.keys()])
const { list, containerProps, wrapperProps, scrollTo } = useVirtualList(positions, {
  itemHeight: ROW_HEIGHT,
  overscan: 2,
})
const visible = computed(() => list.value.flatMap(({ data }) => matching.value[data] ?? []))

watch(
  () => selected.value.config,
  () => visible.value.includes(selected.value) || scrollTo(matching.value.indexOf(selected.value)),
  { flush: 'post' },
)

// A row keeps its element, and so the caret, while its queue is being renamed.
const keys = new WeakMap<object, symbol>()
const keyOf = (config: object) => keys.get(config) ?? keys.set(config, Symbol()).get(config)
</script>

<template>
  <section
    class="panel"
    :class="{ editing: isEditing }"
    role="table"
    :aria-label="t('queues.title')"
    :style="{ '--row-height': `${ROW_HEIGHT}px` }"
  >
    <input
      v-if="queues.length > FEW"
      v-model="search"
      type="search"
      :aria-label="t('queues.find')"
      :placeholder="t('queues.find')"
    />
    <div class="queue-row heading muted" role="row">
      <span v-for="column in ['queue', 'guarantee', 'maximum', 'inUse']" :key="column" role="columnheader">{{
        t(`terms.${column}`)
      }}</span>
    </div>
    <div v-bind="containerProps" class="rows">
      <div v-bind="wrapperProps">
        <QueueRow v-for="queue in visible" :key="keyOf(queue.config)" :queue="queue" />
      </div>
    </div>
    <small class="row wrap muted">
      <span v-for="part in ['guaranteed', 'used', 'borrowed', 'wanted', 'maximum']" :key="part">
        <span class="swatch" :class="`share-${part}`" /> {{ t(`queues.parts.${part}`) }}
      </span>
    </small>
  </section>
</template>

<style scoped>
section {
  display: flex;
  flex-direction: column;
  gap: 6px;
  padding: 12px 8px;
}
:deep(.queue-row) {
  display: grid;
  grid-template-columns: minmax(0, 1.2fr) minmax(0, 1fr) minmax(0, 1fr) minmax(0, 1.5fr);
  gap: 10px;
  padding: 0 8px;
}
.heading {
  font-size: 12px;
  font-weight: 600;
}
.rows {
  flex: 1;
}
small {
  gap: 14px;
  padding: 0 8px;
}
</style>
