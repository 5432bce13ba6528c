<script setup lang="ts">
import { computed, reactive } from 'vue'
import type { MemberView } from '../../src-main/contract/views'
import { t } from '../app/i18n'
import { lab, useLive } from '../app/lab'
import CheckField from '../parts/CheckField.vue'
import ConfirmDialog from '../parts/ConfirmDialog.vue'

defineEmits<{ close: [] }>()
const { data: members } = useLive('members.list', ['members'])
const doubted = computed(() => members.value?.filter(({ unconfirmed }) => unconfirmed) ?? [])
const ticked = reactive(new Set<string>())

const rightsOf = ({ admin, groups }: MemberView) =>
  [...(admin ? [t('members.admin')] : []), ...groups].join(', ')
const tickAll = () => doubted.value.forEach(({ name }) => ticked.add(name))
</script>

<template>
  <ConfirmDialog
    :title="t('recovery.members.question')"
    :confirm="t('recovery.members.confirm')"
    :work="() => lab.call('members.confirm', { names: [...ticked] })"
    @close="$emit('close')"
  >
    <p>{{ t('recovery.members.lead') }}</p>
    <CheckField
      v-for="member in doubted"
      :key="member.name"
      :model-value="ticked.has(member.name)"
      :label="member.name"
      :hint="rightsOf(member)"
      @update:model-value="$event ? ticked.add(member.name) : ticked.delete(member.name)"
    />
    <template #more>
      <button type="button" @click="tickAll">{{ t('recovery.members.all') }}</button>
    </template>
  </ConfirmDialog>
</template>
