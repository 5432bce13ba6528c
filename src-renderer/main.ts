import { createApp } from 'vue'
import App from './app/App.vue'
import { i18n } from './app/i18n'
import { router } from './app/router'
import './styles/theme.css'
import './styles/controls.css'
import './styles/layout.css'

createApp(App).use(i18n).use(router).mount('#app')
