import { forWriters, startRouter } from './lib/router.js';
import { applyTheme } from './lib/theme.js';
import { costsPage } from './pages/costs.js';
import { newCrawlPage } from './pages/crawl.js';
import { errorsPage } from './pages/errors.js';
import { jobPage } from './pages/job.js';
import { jobsPage } from './pages/jobs.js';
import { overviewPage } from './pages/overview.js';
import { productPage, productsPage } from './pages/products.js';
import { recordPage } from './pages/record.js';
import { searchBox, searchPage } from './pages/search.js';
import { settingsPage } from './pages/settings.js';
import { signInPage } from './pages/signin.js';
import { newWebsitePage } from './pages/website-new.js';
import { websitePage } from './pages/website.js';
import { websitesPage } from './pages/websites.js';

applyTheme();
document.querySelector('.side nav')?.before(searchBox());
startRouter({
  '': overviewPage,
  'new': forWriters(newCrawlPage),
  'jobs': jobsPage,
  'jobs/*': jobPage,
  'records/*': recordPage,
  'search': searchPage,
  'websites': websitesPage,
  'websites/new': forWriters(newWebsitePage),
  'websites/*': websitePage,
  'products': productsPage,
  'products/*': productPage,
  'costs': costsPage,
  'errors': errorsPage,
  'settings': settingsPage,
}, signInPage);
