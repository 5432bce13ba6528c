<script setup lang="ts">
import { ref } from 'vue'
import logo from '../../resources/icon.svg'
import ActionForm from '../parts/ActionForm.vue'
import TextField from '../parts/TextField.vue'
import { useAction } from './action'
import { t } from './i18n'
import { lab } from './lab'

const props = defineProps<{ suggestion: string }>()
const adminName = ref(props.suggestion)
const action = useAction()
</script>

<template>
  <main class="panel stack">
    <img :src="logo" alt="" />
    <h1>{{ t('welcome.title') }}</h1>
    <p class="muted">{{ t('welcome.lead') }}</p>
    <ActionForm :action="action" :work="() => lab.call('settings.update', { adminName })">
      <TextField
        v-model="adminName"
        name="adminName"
        :label="t('settings.name')"
        :hint="t('settings.nameHint')"
        autofocus
      />
      <template #buttons>
        <button class="primary">{{ t('welcome.continue') }}</button>
      </template>
    </ActionForm>
  </main>
</template>

<style scoped>
main {
  width: 420px;
  margin: 16vh auto 0;
  padding: 28px;
}
img {
  width: 48px;
}
</style>
