<script setup lang="ts">
import { ref } from 'vue'
import { formatMoment, say, t } from '../app/i18n'
import { useLive } from '../app/lab'

const PAGE = 50
const limit = ref(PAGE)
const { data: entries } = useLive('audit.list', ['audit'], () => ({ limit: limit.value }))
</script>

<template>
  <section class="panel stack narrow" :aria-label="t('settings.audit')">
    <h2>{{ t('settings.audit') }}</h2>
    <table v-if="entries?.length">
      <tbody>
        <tr v-for="{ id, at, actor, change } in entries" :key="id">
          <td class="muted">{{ formatMoment(at) }}</td>
          <td>{{ actor }}</td>
          <td class="wide">{{ say(change) }}</td>
        </tr>
      </tbody>
    </table>
    <p v-else class="muted">{{ t('settings.auditEmpty') }}</p>
    <div v-if="entries?.length === limit">
      <button @click="limit += PAGE">{{ t('jobs.older') }}</button>
    </div>
  </section>
</template>
