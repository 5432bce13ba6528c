<script setup lang="ts">
import { t } from '../app/i18n'
import FileField from './FileField.vue'

const path = defineModel<string>({ required: true })
</script>

<template>
  <FileField
    v-model="path"
    name="keyFile"
    chooser="chooseKeyFile"
    :label="t('nodes.keyFile')"
    :placeholder="t('nodes.usualKeys')"
  />
</template>
