<script setup lang="ts">
import { t } from '../app/i18n'
import { local } from '../app/local'
import TextField from './TextField.vue'

/** The path of a file on this computer. */
const { chooser } = defineProps<{ name: string; label: string; chooser: 'chooseKeyFile' | 'chooseRuntime' }>()
const path = defineModel<string>({ required: true })

async function choose(): Promise<void> {
  path.value = (await local(chooser)) ?? path.value
}
</script>

<template>
  <TextField v-model="path" :name="name" :label="label">
    <button type="button" @click="choose">{{ t('submit.browse') }}</button>
  </TextField>
</template>
