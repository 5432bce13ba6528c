<script setup lang="ts">
import { useFileDialog } from '@vueuse/core'
import { t } from '../app/i18n'
import TextField from '../parts/TextField.vue'

const MOST_BYTES = 65_536
defineProps<{ label: string }>()
const keys = defineModel<string>({ required: true })
const { open, onChange } = useFileDialog({ accept: '.pub', multiple: false, reset: true })
onChange(async (files) => {
  if (files?.[0]) keys.value = (await files[0].slice(0, MOST_BYTES).text()).trim()
})
</script>

<template>
  <TextField
    v-model="keys"
    name="keys"
    :label="label"
    :hint="t('members.keyHint')"
    :rows="2"
    placeholder="ssh-ed25519 AAAA…"
  >
    <button type="button" @click="open()">{{ t('members.chooseKey') }}</button>
  </TextField>
</template>
