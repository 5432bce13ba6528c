<script setup lang="ts">
import { t } from '../app/i18n'
import FileField from '../parts/FileField.vue'

const path = defineModel<string>({ required: true })
</script>

<template>
  <FileField
    v-model="path"
    name="runtime"
    chooser="chooseRuntime"
    :label="t('station.runtime')"
    :hint="t('station.runtimeHint')"
  />
</template>
