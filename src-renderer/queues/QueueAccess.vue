<script setup lang="ts">
import { computed } from 'vue'
import { known } from '../../src-main/model/known'
import { strongestGrant } from '../../src-main/model/queues/access'
import { memberCeiling } from '../../src-main/model/queues/ceiling'
import { isLeaf } from '../../src-main/model/queues/tree'
import { t } from '../app/i18n'
import GrantNote from '../parts/GrantNote.vue'
import { useQueues } from './context'

const { selected, members, shown, fractions, total } = useQueues()
const entries = computed(() => {
  const queue = selected.value
  return members.value.map((member) => ({
    name: member.name,
    grant: strongestGrant(member, queue),
    ceiling: isLeaf(queue)
      ? memberCeiling(shown.value.plan, queue, known(fractions.value.get(queue)), total.value, member.name)
      : undefined,
  }))
})
const shutOut = computed(() => entries.value.filter(({ grant }) => !grant).map(({ name }) => name))
</script>

<template>
  <section class="stack" :aria-label="t('queues.whoCanSubmit')">
    <h3>{{ t('queues.whoCanSubmit') }}</h3>
    <template v-for="{ name, grant, ceiling } in entries" :key="name">
      <GrantNote v-if="grant" :subject="name" :grant="grant" :ceiling="ceiling" />
    </template>
    <small v-if="shutOut.length > 0" class="muted">{{
      t('queues.shutOut', { names: shutOut.join(', ') })
    }}</small>
  </section>
</template>

<style scoped>
section {
  gap: 8px;
}
</style>
