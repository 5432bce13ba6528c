<script setup lang="ts">
import { useAction } from '../app/action'
import { t } from '../app/i18n'
import ActionForm from './ActionForm.vue'
import ModalDialog from './ModalDialog.vue'

/** It closes once `work` is done, and stays open with the refusal if it is not. */
const props = defineProps<{ title: string; confirm: string; decline?: string; work: () => unknown }>()
const emit = defineEmits<{ close: [] }>()
const action = useAction()

async function run(): Promise<void> {
  await props.work()
  emit('close')
}
</script>

<template>
  <ModalDialog :title="title" @close="emit('close')">
    <ActionForm :action="action" :work="run">
      <slot />
      <template #buttons>
        <button class="primary" :disabled="action.busy">{{ confirm }}</button>
        <button type="button" @click="emit('close')">{{ decline ?? t('app.cancel') }}</button>
        <span class="grow" />
        <slot name="more" />
      </template>
    </ActionForm>
  </ModalDialog>
</template>
