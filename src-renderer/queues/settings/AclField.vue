<script setup lang="ts">
import { X } from '@lucide/vue'
import { computed } from 'vue'
import { nobody, type Acl } from '../../../src-main/model/queues/config'
import { t } from '../../app/i18n'
import { useQueues } from '../context'

const props = defineProps<{ title: string; acl: Acl | undefined }>()
const emit = defineEmits<{ set: [acl: Acl] }>()
const { members, groups } = useQueues()

/** Everyone, each group and each member: whether the list has them, and the list with that turned round. */
const entries = computed(() => {
  const acl = props.acl ?? nobody()
  const named = (list: 'groups' | 'members', names: string[]) =>
    [...new Set([...acl[list], ...names])].map((name) => {
      const isIn = acl[list].includes(name)
      const text = list === 'groups' ? t('access.groupChip', { name }) : name
      const toggled = () => ({
        ...acl,
        [list]: isIn ? acl[list].filter((other) => other !== name) : [...acl[list], name],
      })
      return { text: names.includes(name) ? text : t('access.notInLab', { name: text }), isIn, toggled }
    })
  const all = {
    text: t('access.everyoneChip'),
    isIn: acl.everyone,
    toggled: () => ({ ...acl, everyone: !acl.everyone }),
  }
  return [
    all,
    ...named('groups', groups.value),
    ...named(
      'members',
      members.value.map(({ name }) => name),
    ),
  ]
})

function add({ target }: Event): void {
  const select = target as HTMLSelectElement
  const entry = entries.value[Number(select.value)]
  select.value = ''
  if (entry) emit('set', entry.toggled())
}
</script>

<template>
  <div class="row wrap" role="group" :aria-label="title">
    <strong>{{ title }}</strong>
    <template v-for="(entry, index) in entries" :key="index">
      <button
        v-if="entry.isIn"
        class="chip"
        :aria-label="t('access.remove', { name: entry.text })"
        @click="emit('set', entry.toggled())"
      >
        {{ entry.text }}<X />
      </button>
    </template>
    <select :aria-label="t('access.add')" @change="add">
      <option value="" selected hidden>{{ t('access.add') }}</option>
      <template v-for="(entry, index) in entries" :key="index">
        <option v-if="!entry.isIn" :value="index">{{ entry.text }}</option>
      </template>
    </select>
  </div>
</template>

<style scoped>
div {
  gap: 4px;
}
strong {
  width: 100%;
  font-weight: 600;
}
select {
  width: 76px;
  height: 24px;
  padding: 0 4px;
}
</style>
