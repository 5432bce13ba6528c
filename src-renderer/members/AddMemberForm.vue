<script setup lang="ts">
import { reactive } from 'vue'
import { splitList } from '../../src-main/model/names'
import { optional, useAction } from '../app/action'
import { t } from '../app/i18n'
import { lab } from '../app/lab'
import ActionForm from '../parts/ActionForm.vue'
import TextField from '../parts/TextField.vue'
import PublicKeyField from './PublicKeyField.vue'

const action = useAction()
const typed = reactive({ name: '', groups: '', keys: '' })

async function add(): Promise<void> {
  await lab.call('members.add', {
    name: typed.name,
    groups: splitList(typed.groups),
    keys: optional(typed.keys),
  })
  Object.assign(typed, { name: '', keys: '' })
}
</script>

<template>
  <ActionForm :action="action" :work="add" class="panel">
    <div class="columns">
      <TextField v-model="typed.name" name="name" :label="t('members.add')" :placeholder="t('terms.name')" />
      <TextField
        v-model="typed.groups"
        name="groups"
        :label="t('terms.groups')"
        :hint="t('members.groupsHint')"
      />
    </div>
    <PublicKeyField v-model="typed.keys" :label="t('members.key')" />
    <template #buttons
      ><button class="primary">{{ t('nodes.add') }}</button></template
    >
  </ActionForm>
</template>
