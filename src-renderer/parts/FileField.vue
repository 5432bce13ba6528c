<script setup lang="ts">
import { useAction } from '../app/action'
import { say, t } from '../app/i18n'
import { local } from '../app/local'
import TextField from './TextField.vue'

/** The path of a file on this computer. */
const { chooser } = defineProps<{ name: string; label: string; chooser: 'chooseKeyFile' | 'chooseRuntime' }>()
const path = defineModel<string>({ required: true })

const choosing = useAction()
const choose = () => choosing.run(async () => (path.value = (await local(chooser)) ?? path.value))
</script>

<template>
  <TextField v-model="path" :name="name" :label="label" :hint="choosing.problem && say(choosing.problem)">
    <button type="button" @click="choose">{{ t('submit.browse') }}</button>
  </TextField>
</template>
